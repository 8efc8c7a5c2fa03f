// The calls of past sessions: one file for each transcript, apart from the history, which every command reads.
import { join } from 'node:path';
import type { PastCall, Trail } from '../../foresight/trail';
import { outcomeOf } from '../../learning/analysis/outcome';
import { readState, writeState } from '../../system/files';
import { compareText } from '../../text/collections';
import { countOnce } from './copies';
import { distinctTranscripts, type History } from './history';
import type { Project } from '../project';

const TRAIL_VERSION = 1;
/** Bounds what one transcript leaves behind, and what an append costs. The latest are kept. */
export const MAX_TRAIL = 1500;

const pathOf = ({ state }: Project, name: string): string => join(state, 'trails', `${name}.json`);

/** `calls` take the place of all from the first of them on. Those before are kept if the read was resumed. */
export function saveTrail(project: Project, name: string, calls: PastCall[], resumed: boolean): void {
  const first = calls[0]?.step ?? Infinity;
  const before = resumed ? (readState<PastCall[]>(pathOf(project, name), TRAIL_VERSION) ?? []) : [];
  const all = [...before.filter(({ step }) => step < first), ...calls].slice(-MAX_TRAIL);
  if (all.length) writeState(pathOf(project, name), TRAIL_VERSION, all);
}

/** Older calls say little of how the project is now, and this many are parsed in a second. */
const MAX_CALLS = 50_000;

/** Each session once, oldest first. A fork has only the calls that are its own. */
export function loadTrails(
  project: Project,
  history: History,
  only: (session: string) => boolean = () => true,
): Trail[] {
  const newestFirst = countOnce(distinctTranscripts(history))
    .sessions.map((each) => ({ ...each, start: each.transcript.header.start ?? each.transcript.modified }))
    .sort((a, b) => compareText(b.start, a.start) || compareText(b.transcript.header.id, a.transcript.header.id));
  const trails: Trail[] = [];
  let room = MAX_CALLS;
  for (const { transcript, tally, start } of newestFirst) {
    const { header, trail, modified } = transcript;
    if (room <= 0 || !trail || !tally.calls || !only(header.id)) continue;
    const calls = (readState<PastCall[]>(pathOf(project, trail), TRAIL_VERSION) ?? []).slice(-tally.calls);
    room -= calls.length;
    trails.unshift({
      session: header.id,
      agent: header.agent,
      root: header.cwd,
      task: header.task,
      start: tally.calls < transcript.tally.calls ? (calls[0]?.time ?? start) : start,
      end: header.end ?? modified,
      endedBadly: outcomeOf(transcript.tally) === 'failure',
      calls,
    });
  }
  return trails.sort((a, b) => compareText(a.start, b.start));
}
