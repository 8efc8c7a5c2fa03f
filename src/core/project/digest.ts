// One transcript becomes one small record. It is read in a stream, and from where the last read stopped.
import { join } from 'node:path';
import { LOOK_AHEAD, LOOK_BACK } from '../learning/moment';
import { emptyObservations, observe, rulesRead, type Observations } from '../learning/observe';
import { readState, writeState } from '../system/files';
import { hashOf } from '../text/hash';
import { readSession, readTranscript, type Cursor } from '../transcripts/read';
import type { SessionHeader, Step } from '../transcripts/session';
import type { SessionLog } from '../transcripts/sessionLog';
import type { Input } from '../transcripts/source';
import { withMarks } from './callMarks';
import type { Project } from './project';

export interface Digest extends Observations {
  header: SessionHeader;
  /** See `callMarks.ts`. Absent in what an older version read. */
  marks?: string;
}

/** The cursor holds the latest steps; `settled` is what the ones before them gave. */
interface Progress {
  cursor: Cursor;
  settled: Observations;
  marks: string;
  /** How many of the cursor's steps are already in `settled`, and kept only as surroundings. */
  judged: number;
}

/** Raise it when a reader or a rule changes what a transcript gives. Everything is then read again. */
export const DIGEST_VERSION = 2;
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
}

export async function digest(input: Input, { undated, signal, progressFile }: DigestOptions): Promise<Digest> {
  const saved = progressFile ? readState<Progress>(progressFile, DIGEST_VERSION) : undefined;
  let settled = emptyObservations();
  let marks = '';
  let judged = 0;
  let idOf = (header: SessionHeader): string => header.id;
  const onStart = (resumed: boolean, namer: typeof idOf): void => {
    idOf = namer;
    if (resumed && saved) ({ settled, marks, judged } = saved);
  };
  // A step is settled once all that can bear on it has been read, at the same point however the bytes arrived.
  const onProgress = (log: SessionLog): void => {
    const { steps, header } = log.state;
    while (steps.length >= judged + BATCH + LOOK_AHEAD) {
      observe(settled, { session: { ...header, id: idOf(header) }, steps, from: judged, to: judged + BATCH, undated });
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
  if (cursor && progressFile)
    writeState(progressFile, DIGEST_VERSION, { cursor, settled, marks, judged } satisfies Progress);
  const { steps, ...header } = session;
  observe(settled, { session: header, steps, from: judged, to: steps.length, undated });
  return { header, ...settled, marks: withMarks(marks, steps.slice(judged)) };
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
