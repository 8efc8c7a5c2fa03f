// One transcript becomes one small record. It is read in a stream, and from where the last read stopped.
import { join } from 'node:path';
import type { PastCall } from '../../foresight/trail';
import { LOOK_AHEAD, LOOK_BACK } from '../../learning/moment';
import { emptyObservations, observe, rulesRead, type Observations } from '../../learning/observe';
import { readState, writeStateText } from '../../system/files';
import { hashOf } from '../../text/hash';
import { readSession, readTranscript, type Cursor } from '../../transcripts/read';
import type { SessionHeader, Step } from '../../transcripts/session';
import type { SessionLog } from '../../transcripts/sessionLog';
import { nameOfInput, type Input } from '../../transcripts/source';
import { withMarks } from '../sessions/callMarks';
import type { Project } from '../project';
import { MAX_TRAIL } from '../sessions/trails';

export interface Digest extends Observations {
  header: SessionHeader;
  /** See `callMarks.ts`. Absent in what an older version read. */
  marks?: string;
  /** The name under which its calls are kept: see `trails.ts`. */
  trail?: string;
}

/** The cursor holds the latest steps; `settled` is what the ones before them gave. */
interface Progress {
  cursor: Cursor;
  settled: Observations;
  marks: string;
  trail: string;
  /** How many of the cursor's steps are already in `settled`, and kept only as surroundings. */
  judged: number;
}

/** Raise it when a reader or a rule changes what a transcript gives. Everything is then read again. */
export const DIGEST_VERSION = 3;
const BATCH = 16;

export function progressPath(project: Project, path: string): string {
  return join(project.state, 'cache', `progress-${DIGEST_VERSION}`, `${hashOf(path)}.json`);
}

export interface DigestOptions {
  /** The time of steps that have none. */
  undated: string;
  signal?: AbortSignal;
  /** Where to keep the progress of this read. */
  progressFile?: string;
  /** Is given the calls that this read has judged. */
  keepTrail?: (name: string, calls: PastCall[], resumed: boolean) => void;
}

export async function digest(
  input: Input,
  { undated, signal, progressFile, keepTrail }: DigestOptions,
): Promise<Digest> {
  const saved = progressFile ? readState<Progress>(progressFile, DIGEST_VERSION) : undefined;
  let settled = emptyObservations();
  let marks = '';
  let judged = 0;
  let known: string | undefined;
  const calls: PastCall[] = [];
  let idOf = (header: SessionHeader): string => header.id;
  const onStart = (resumed: boolean, namer: typeof idOf): void => {
    idOf = namer;
    if (resumed && saved) ({ settled, marks, judged, trail: known } = saved);
  };
  // A step is settled once all that can bear on it has been read, at the same point however the bytes arrived.
  const onProgress = (log: SessionLog): void => {
    const { steps, header } = log.state;
    while (steps.length >= judged + BATCH + LOOK_AHEAD) {
      observe(settled, {
        session: { ...header, id: idOf(header) },
        steps,
        from: judged,
        to: judged + BATCH,
        undated,
        trail: calls,
      });
      if (calls.length > 2 * MAX_TRAIL) calls.splice(0, MAX_TRAIL);
      marks = withMarks(marks, steps.slice(judged, judged + BATCH));
      const spare = Math.max(0, judged + BATCH - LOOK_BACK);
      log.drop(spare);
      judged += BATCH - spare;
    }
  };
  const { session, cursor } = await readTranscript(input, {
    signal,
    cursor: saved?.cursor,
    wantsText: rulesRead,
    onStart,
    onProgress,
  });
  const { steps, ...header } = session;
  const trail = known ?? hashOf(nameOfInput(input), header.id);
  // The last steps are judged for now only: more may follow that bears on them.
  const progress = cursor && JSON.stringify({ cursor, settled, marks, trail, judged } satisfies Progress);
  observe(settled, { session: header, steps, from: judged, to: steps.length, undated, trail: calls });
  // The calls go first: a read that resumes does not come by the settled ones again.
  keepTrail?.(trail, calls, known !== undefined);
  if (progress && progressFile) writeStateText(progressFile, DIGEST_VERSION, progress);
  return { header, ...settled, trail, marks: withMarks(marks, steps.slice(judged)) };
}

export interface LineRange {
  /** Inclusive, from 1. */
  first: number;
  last: number;
}

/** A step runs to the line before the next one, so a range that starts inside a step takes it in. */
export function stepsOn(steps: Step[], { first, last }: LineRange): Step[] {
  return steps.filter(({ line }, i) => line <= last && (line >= first || (steps[i + 1]?.line ?? Infinity) > first));
}

export async function digestLines(input: Input, range: LineRange, { undated, signal }: DigestOptions): Promise<Digest> {
  const { steps: all, ...header } = await readSession(input, signal);
  const steps = stepsOn(all, range);
  const observations = emptyObservations();
  observe(observations, { session: header, steps, from: 0, to: steps.length, undated });
  return { header, ...observations };
}
