// A model's word on the outcomes that rules can't tell.
import * as z from 'zod/mini';
import { describeTip } from '../../foresight/coaching/questions';
import { describePastCall } from '../../foresight/trail';
import { ModelProblem, type Chat } from '../../models/chat';
import { askFor } from '../../models/structured';
import { rootSessionId } from '../../transcripts/session';
import { loadCatalog } from '../store/catalog';
import type { History } from '../sessions/history';
import type { Project } from '../project';
import { loadTrails } from '../sessions/trails';
import { retireFailures } from './lifeCycle';
import { readOutcomes, saveOutcomes, tipFinder, type Outcome } from './outcomeLog';

/** The newest first. The next run goes on with the rest. */
const SESSIONS_PER_RUN = 10;
const CALL_LENGTH = 250;

const VERDICT = z.object({ tip: z.int(), came_up: z.boolean(), followed: z.boolean(), mistake_recurred: z.boolean() });
const INSTRUCTIONS =
  'A coding agent was given these tips, each before the call that it names. For each tip, say from the calls alone: whether the situation that it is about came up, whether the agent followed it, and whether the mistake that it warns of was made. If the calls do not show it, the situation did not come up.';

const isOpen = ({ judged, cameUp, followed }: Outcome): boolean =>
  !judged && cameUp !== false && followed === undefined;

/** Only for sessions that ended before `quietSince`. A fault of the provider leaves the rest for the next run. */
export async function judgeOutcomes(
  project: Project,
  history: History,
  chat: Chat,
  quietSince: string,
  signal?: AbortSignal,
): Promise<void> {
  const log = readOutcomes(project);
  const openIn = (context: string): Outcome[] =>
    log.get(rootSessionId(context))?.outcomes.filter((outcome) => outcome.context === context && isOpen(outcome)) ?? [];
  const trails = loadTrails(project, history, (id) => openIn(id).length > 0).filter(({ end }) => end < quietSince);
  if (!trails.length) return;
  const tipOf = tipFinder((await loadCatalog(project)).tips);
  for (const { session, calls } of trails.slice(-SESSIONS_PER_RUN).reverse()) {
    const open = openIn(session);
    const first = Math.min(...open.map(({ after }) => after));
    const shown = calls.slice(first, first + chat.room / CALL_LENGTH);
    // A tip that was given after the calls that fit waits for the next run.
    const due = open.filter(({ after }) => after === first || after < first + shown.length);
    const lines = due.flatMap(({ tip, after }, i) => {
      const found = tipOf(tip);
      return found && shown.length ? `TIP ${i + 1}, before call ${after - first + 1}: ${describeTip(found)}` : [];
    });
    const material = [...lines, '', ...shown.map((call, i) => `${i + 1}. ${describePastCall(call)}`)].join('\n');
    // With no limit, a small model adds to the list until it is cut off.
    const shape = z.object({ tips: z.array(VERDICT).check(z.meta({ maxItems: lines.length })) });
    try {
      const reply = lines.length
        ? await askFor(chat, { instructions: INSTRUCTIONS, material, shape }, signal)
        : { tips: [] };
      for (const [i, outcome] of due.entries()) {
        const {
          came_up: cameUp,
          followed,
          mistake_recurred: again,
        } = reply.tips.find(({ tip }) => tip === i + 1) ?? {};
        const recurred = outcome.recurred || again === true;
        Object.assign(
          outcome,
          { judged: true },
          cameUp ? { cameUp, followed, recurred, inVain: followed && recurred } : { cameUp: outcome.cameUp ?? cameUp },
        );
      }
    } catch (error) {
      if (!(error instanceof ModelProblem)) throw error;
      if (error.thisReplyOnly) continue;
      break;
    }
    await saveOutcomes(project, new Map([...log].filter(([root]) => root === rootSessionId(session))), tipOf);
  }
  await retireFailures(project);
}
