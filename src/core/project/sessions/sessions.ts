// What the history says about sessions: the list of them, and what keeps failing.
import { existsSync, statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { outcomeOf, type SessionOutcome, type Tally } from '../../learning/analysis/outcome';
import type { Failure } from '../../learning/observe';
import { compareText, groupBy, uniqueBy } from '../../text/collections';
import { Problem } from '../../text/problem';
import { sessionCount, type Evidence, type Tip } from '../../tips/tip';
import { eventFiles } from '../../transcripts/eventFolder';
import type { SessionHeader } from '../../transcripts/session';
import { countOnce } from './copies';
import { distinctTranscripts, loadHistory, storedIds, type History, type Transcript } from './history';
import type { Project } from '../project';

export interface SessionSummary extends SessionHeader {
  path: string;
  date: string;
  outcome: SessionOutcome;
  /** A fork's leaves out the calls that it shares with an older session. */
  tally: Tally;
  /** The ids of the tips that have evidence in it. */
  tips: string[];
  subagents: SessionSummary[];
}

/** The sessions whose files still exist, newest first. */
export function listSessions(history: History, tips: Tip[]): SessionSummary[] {
  const evidence = tips.flatMap(({ id, evidence }) => evidence.map(({ session }) => ({ id, session })));
  const withTips = new Set(evidence.map(({ session }) => session));
  const present = Object.entries(history.transcripts).filter(
    ([path, { tally, header }]) =>
      isAbsolute(path) && (tally.calls || header.task || withTips.has(header.id)) && existsSync(path),
  );
  const counted = countOnce(distinctTranscripts({ ...history, transcripts: Object.fromEntries(present) }));
  const storedId = storedIds(history);
  const listedId = (id: string): string => storedId(counted.heirOf(storedId(id)));
  const cited = groupBy(evidence, ({ session }) => listedId(session));
  const sessions = counted.sessions
    .map(({ key, transcript: { header, modified, tally: whole }, tally }): SessionSummary => ({
      ...header,
      path: key,
      date: header.start ?? modified,
      outcome: outcomeOf(whole),
      tally,
      tips: [...new Set(cited.get(listedId(header.id))?.map(({ id }) => id))],
      subagents: [],
    }))
    .sort((a, b) => compareText(b.date, a.date));
  const byId = new Map(sessions.map((session) => [session.id, session]));
  return sessions.filter((session) => {
    const parent = byId.get(counted.rootOf(session.id));
    if (parent && parent !== session) parent.subagents.unshift(session);
    return !parent || parent === session;
  });
}

export interface RecurringFailure extends Failure {
  sessions: number;
}

/** Most sessions first. */
export function recurringFailures(transcripts: Transcript[]): RecurringFailure[] {
  const all = transcripts.flatMap(({ failures }) => Object.entries(failures));
  return [...groupBy(all, ([key]) => key).values()]
    .map((group) => {
      // Copies of a session have the same first failure, and the one that went on longest has counted the most.
      const failures = uniqueBy(
        group.map(([, failure]) => failure).sort((a, b) => b.count - a.count),
        ({ evidence }) => evidence.id,
      );
      return {
        ...(failures[0] as Failure),
        count: failures.reduce((sum, { count }) => sum + count, 0),
        sessions: sessionCount(failures.map(({ evidence }) => evidence)),
      };
    })
    .sort((a, b) => b.sessions - a.sessions || b.count - a.count);
}

export function failuresIn(history: History): RecurringFailure[] {
  return recurringFailures(distinctTranscripts(history).map(([, transcript]) => transcript));
}

export function findFailure(project: Project, id: string): Failure {
  const failures = Object.values(loadHistory(project).transcripts).flatMap((transcript) =>
    Object.values(transcript.failures),
  );
  const found = failures.find(({ evidence }) => id.length >= 4 && evidence.id.startsWith(id));
  if (!found) throw new Problem(`No failure has the id ${id}. "tips sessions --failures" lists them.`);
  return found;
}

/** A tip holds no path. Only transcripts that this user's own machine has read can be reached from one. */
export async function locateEvidence(
  project: Project,
  { session, step }: Evidence,
): Promise<{ path: string; line: number }> {
  const history = loadHistory(project);
  const copies = [...distinctTranscripts(history), ...Object.entries(history.transcripts)].flatMap(
    ([key, { header }]) => (header.id === session ? key : []),
  );
  const excerpted = Object.hasOwn(history.excerpted, session) ? history.excerpted[session] : undefined;
  const path = [...copies, excerpted ?? ''].find((key) => isAbsolute(key) && existsSync(key));
  if (!path) throw new Problem(`The transcript of session ${session} is not on this machine. Agents delete old ones.`);
  const { readSession } = await import('../../transcripts/read');
  const line = (await readSession(path)).steps.find(({ index }) => index === step)?.line ?? 1;
  const event = statSync(path).isDirectory() ? eventFiles(path)[line - 1] : undefined;
  return event ? { path: event.path, line: 1 } : { path, line };
}
