// All that has changed in a project, worked out from the whole of its evidence. So the order of reading can't matter.
import { distil } from '../../learning/distil';
import { beliefsOf } from '../../notes/beliefs';
import { limitOf } from '../../notes/limits';
import { PastCalls, type SessionCall } from '../../notes/pastCalls';
import { practicesOf } from '../../notes/practices';
import { inOrder, type Finding, type Sourced } from '../../notes/topic';
import { findTurns, type Turn } from '../../notes/turns';
import { readState, writeState } from '../../system/files';
import { compareText } from '../../text/collections';
import { hashOf } from '../../text/hash';
import { isPosition } from '../../tips/position';
import { loadCatalog } from '../store/catalog';
import { distinctTranscripts, type History } from '../sessions/history';
import type { Project } from '../project';
import { tipOf, type TipFile } from '../store/snapshotFile';
import { loadTrails } from '../sessions/trails';
import { topicState } from './places';
import type { Prose } from './prose';

export interface Findings {
  findings: Finding[];
  /** By topic. */
  setAside: Map<string, Sourced[]>;
}

/** Raise it when the same evidence would give other findings. */
const FINDINGS_VERSION = 1;

interface Kept {
  /** Hashes of what they were worked out from. Tips count only where a practice has turned. */
  sessions: string;
  tips?: string;
  findings: Finding[];
  setAside: [string, Sourced[]][];
}

/** Working them out loads every past call, so that is done only when there is new evidence. */
export async function findChanges(project: Project, history: History, prose: Prose): Promise<Findings> {
  const path = topicState(project, 'findings.json');
  const stamps = (read: Record<string, { stamp: string }>): string[] =>
    Object.entries(read).map(([key, { stamp }]) => key + stamp);
  const sessions = hashOf(JSON.stringify([stamps(history.transcripts), stamps(prose), history.worked]));
  let kept = readState<Kept>(path, FINDINGS_VERSION);
  if (kept?.sessions !== sessions || (kept.tips && kept.tips !== (await advisersIn(project)).stamp)) {
    kept = { ...(await workOut(project, history, prose)), sessions };
    writeState(path, FINDINGS_VERSION, kept);
  }
  return { findings: kept.findings, setAside: new Map(kept.setAside) };
}

/** As their files have them: what the last pass laid over a tip must not decide this one. */
async function advisersIn(project: Project): Promise<{ files: TipFile[]; stamp: string }> {
  const files = (await loadCatalog(project)).tips
    .map(({ files: [first] }) => first)
    .filter(({ summary }) => summary.status !== 'superseded' && !isPosition(summary));
  return { files, stamp: hashOf(files.map(({ path, stamp }) => path + stamp).join()) };
}

async function workOut(project: Project, history: History, prose: Prose): Promise<Omit<Kept, 'sessions'>> {
  const remarks = Object.values(prose);
  const witnesses = readState<SessionCall[]>(topicState(project, 'witnesses.json'), WITNESSES_VERSION) ?? [];
  const calls = callsOf(project, history, witnesses);
  const limits = distil(
    distinctTranscripts(history).flatMap(([, { sightings }]) => sightings),
    history.worked,
  )
    .filter(({ form }) => form !== undefined && Object.hasOwn(history.worked, form))
    .sort((a, b) => compareText(a.fingerprint, b.fingerprint))
    .flatMap((lesson) => limitOf(lesson, calls) ?? []);
  // A flag that failed, worked and failed again is one history, and its last part is no change of practice besides.
  const relapses = causesIn(limits.filter(({ superseded }) => superseded.length));
  const turns = findTurns(
    calls,
    remarks.flatMap(({ announcements }) => announcements).sort((a, b) => inOrder(a.evidence, b.evidence)),
    history.worked,
  ).filter(({ from, to, old }) => from.name !== to.name || !relapses.has(old.call.evidence ?? ''));
  const advisers = turns.length ? await advisersIn(project) : undefined;
  const practices = practicesOf(turns, calls, advisers?.files.map(tipOf) ?? []);
  const changes = [...practices, ...limits.filter(isUntold(practices))];

  keepWitnesses(project, calls, witnesses, changes, turns);
  const beliefs = beliefsOf(remarks.flatMap(({ statements }) => statements));
  return { tips: advisers?.stamp, findings: [...changes, ...beliefs.findings], setAside: [...beliefs.setAside] };
}

function causesIn(findings: Finding[]): Set<string> {
  const causes = findings.flatMap(({ thread }) => thread.periods.flatMap(({ cause }) => cause?.sources ?? []));
  return new Set(causes.map(({ id }) => id));
}

/** That `npm` stopped working is no news beside "`npm test` gave way to `pnpm test`". */
function isUntold(practices: Finding[]): (limit: Finding) => boolean {
  const told = causesIn(practices);
  const ended = new Set(practices.flatMap(({ superseded }) => superseded.map(({ fingerprint }) => fingerprint)));
  return ({ thread: { periods }, superseded }) =>
    superseded.length
      ? !superseded.some(({ fingerprint }) => ended.has(fingerprint))
      : !periods.some(({ sources }) => sources.some(({ id }) => told.has(id)));
}

const WITNESSES_VERSION = 1;

function callsOf(project: Project, history: History, witnesses: SessionCall[]): PastCalls {
  const trails = loadTrails(project, history);
  const recent = trails.flatMap(({ session, root, calls }) => calls.map((call) => ({ ...call, session, root })));
  const firstSteps = new Map(trails.map(({ session, calls }) => [session, calls[0]?.step ?? Infinity]));
  const isForgotten = ({ session, step, time }: SessionCall): boolean =>
    firstSteps.has(session) ? step < (firstSteps.get(session) ?? 0) : time < (trails[0]?.start ?? '9');
  return new PastCalls([...witnesses.filter(isForgotten), ...recent]);
}

/** Only so many past calls are loaded. Those that show a change are kept apart, or its old tip would come back. */
function keepWitnesses(
  project: Project,
  calls: PastCalls,
  before: SessionCall[],
  findings: Finding[],
  turns: Turn[],
): void {
  const cited = findings
    .flatMap(({ thread }) => thread.periods.flatMap(({ sources, cause }) => [...sources, ...(cause?.sources ?? [])]))
    .flatMap((evidence) => calls.at(evidence) ?? []);
  const witnesses = [...new Set([...cited, ...turns.flatMap(({ old, next }) => [old.call, next.call])])];
  if (JSON.stringify(witnesses) !== JSON.stringify(before))
    writeState(topicState(project, 'witnesses.json'), WITNESSES_VERSION, witnesses, { durable: true });
}
