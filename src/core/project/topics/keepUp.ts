// What follows learning: a pass once enough sessions have come in, and before that only what can't wait for one.
import { repair } from '../../learning/rules/repair';
import { GONE } from '../../notes/turns';
import type { History } from '../sessions/history';
import type { Project } from '../project';
import { readSettings } from '../settings';
import type { CompactOptions } from './compact';
import { backlogOf, loadProse } from './prose';
import type { Superseded } from './settle';

/** This much prose is read in a few milliseconds. More is left to the background, or to whoever asks for a note. */
export const QUICK_BYTES = 2_000_000;
/** And this many calls are looked through as quickly. */
const FEW_CALLS = 500;

const pass = (): Promise<typeof import('./compact')> => import('./compact');

/** `history` has the `news` in it. Gives the tips that have gone out of use. */
export async function keepUp(
  project: Project,
  history: History,
  { news, maxBytes, ...options }: CompactOptions & { news?: History; maxBytes: number },
): Promise<Superseded[]> {
  const { compactEvery } = readSettings(project);
  const backlog = backlogOf(history, loadProse(project));
  if (compactEvery && backlog.sessions >= compactEvery && backlog.bytes() <= maxBytes)
    return (await (await pass()).compact(project, options)).superseded;
  if (options.model && options.models?.chat) await (await pass()).reword(project, options);
  return news && mayTurn(history, news) ? (await pass()).settleNow(project) : [];
}

/**
 * Whether the news is about a name that has both worked and been missing. Any other change waits for the next pass:
 * looking for it means loading every past call, which takes longer than learning from a session does.
 */
function mayTurn(history: History, news: History): boolean {
  if (!Object.keys(news.transcripts).length) return false;
  const transcripts = Object.entries(history.transcripts);
  if (transcripts.reduce((sum, [, { tally }]) => sum + tally.calls, 0) < FEW_CALLS) return true;
  return transcripts.some(([key, { sightings }]) =>
    sightings.some(
      ({ rule, form, facts, order }) =>
        form !== undefined &&
        Object.hasOwn(Object.hasOwn(news.transcripts, key) ? history.worked : news.worked, form) &&
        (rule !== repair.name || ((history.worked[form] ?? '') < order && GONE.test(facts.error ?? ''))),
    ),
  );
}
