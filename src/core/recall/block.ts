import { capitalise, oneLine } from '../text/phrases';
import { badgeOf } from '../tips/effectiveness';
import type { Tip } from '../tips/tip';
import { OWN_HEADING } from '../transcripts/content';
import type { TokenCounter } from './tokens';

/** A tip in a block: one line under "Always in this project", or in full. */
export interface Entry {
  tip: Tip;
  form: 'always' | 'full';
}

export const DEFAULT_BUDGET = 2000;
/** With tips for the task waiting, the standing lines may take this much of the budget before them. */
const ALWAYS_SHARE = 0.5;

/** Later lines are indented, so that a tip's text can't pass for a heading or for another tip. */
const indented = (text: string): string => text.replace(/\n+/g, '\n  ');

function alwaysLine({ id, content, steps }: Tip): string {
  const [step = ''] = steps;
  const command = /`[^`]+`/.exec(step)?.[0];
  const said = !step || content.includes(command ?? step) || /\. (?:Run|Use) /.test(content);
  return `- ${oneLine(said ? content : `${content} ${step.replace(/(?<![.!?])$/, '.')}`)} (${oneLine(id)})\n`;
}

function fullText(tip: Tip, now: Date): string {
  const badge = badgeOf(tip, now);
  const marks = [tip.priority.toUpperCase(), ...(badge === 'proven' || badge === 'unreliable' ? [badge] : [])];
  const lines = [
    oneLine(`[PRIORITY: ${marks.join(', ')}] ${capitalise(tip.category)} Tip (${tip.id}):`),
    tip.content.replace(/^#/, '\\#'),
    tip.trigger && `Apply when: ${tip.trigger}`,
    tip.steps.length > 0 && 'Steps:',
    ...tip.steps.map((step, i) => `${i + 1}. ${step}`),
    tip.negative_example && `Avoid: ${tip.negative_example}`,
  ];
  return lines.flatMap((line) => (line ? `${indented(line)}\n` : [])).join('');
}

/** Empty when there are no entries. */
export function renderBlock(entries: readonly Entry[], now: Date): string {
  if (!entries.length) return '';
  const always = entries.filter(({ form }) => form === 'always').map(({ tip }) => alwaysLine(tip));
  const full = entries.filter(({ form }) => form === 'full').map(({ tip }) => fullText(tip, now));
  return [
    `## ${OWN_HEADING}\n`,
    ...(always.length ? [`Always in this project:\n${always.join('')}`] : []),
    ...full,
  ].join('\n');
}

/**
 * Spends the budget on whole tips. Habits go in first, as lines; then the relevant tips, best first, passing over any
 * that don't fit. A habit that is also relevant moves to its full form if there is room.
 */
export function fillBlock(
  habits: Tip[],
  relevant: Tip[],
  budget: number,
  countTokens: TokenCounter,
  now: Date,
): Entry[] {
  let entries: Entry[] = [];
  const offer = (entry: Entry, limit: number): void => {
    const next = [...entries.filter(({ tip }) => tip !== entry.tip), entry];
    if (countTokens(renderBlock(next, now)) <= limit) entries = next;
  };
  for (const tip of habits) offer({ tip, form: 'always' }, relevant.length ? budget * ALWAYS_SHARE : budget);
  for (const tip of relevant) offer({ tip, form: 'full' }, budget);
  for (const tip of habits) if (!entries.some((entry) => entry.tip === tip)) offer({ tip, form: 'always' }, budget);
  return entries;
}
