// A model's opinion, where the scores can't tell the first tips apart.
import * as z from 'zod/mini';
import type { Chat } from '../models/chat';
import { parseReply, requestFor } from '../models/structured';
import { clip } from '../text/clean';
import { oneLine } from '../text/phrases';
import type { Indexed, Ranked } from './rank';

/** Someone is waiting. A reply that takes longer is not worth more than the first ranking. */
export const RERANK_TIMEOUT_MS = 4000;

/** Reorders the tips. It adds none and drops none, whatever the model says. */
export async function rerank<T extends Indexed>(
  chat: Chat,
  task: string,
  tied: Ranked<T>[],
  signal: AbortSignal,
): Promise<Ranked<T>[]> {
  const shape = z.object({ order: z.array(z.int()) });
  const tips = tied.map(({ found: { tip } }, i) => `${i + 1}. ${oneLine(`${tip.content} (${tip.trigger})`, 400)}`);
  const instructions =
    'Order these tips by how much each would help a coding agent with the task. Give their numbers, best first.';
  const { text } = await chat.ask(
    requestFor({ instructions, material: `TASK: ${clip(task, 2000)}\n\n${tips.join('\n')}`, shape }),
    signal,
  );
  const chosen = [...new Set(parseReply(text, shape).order)].flatMap((number) => tied[number - 1] ?? []);
  return [
    ...chosen.map((ranked) => ({ ...ranked, reasons: [...ranked.reasons, { kind: 'model' as const }] })),
    ...tied.filter((ranked) => !chosen.includes(ranked)),
  ];
}
