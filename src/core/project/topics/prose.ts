// Prose is read here and not when a transcript is learnt from, which has to be quick. What it gave is kept for good.
import { statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { rulesRead } from '../../learning/observe';
import type { Remarks } from '../../notes/remarks';
import { readState, writeState } from '../../system/files';
import { isExpected } from '../../text/problem';
import { readTranscript } from '../../transcripts/read';
import { rootSessionId } from '../../transcripts/session';
import { mayReadAgentFolders, searchAgentFolders } from '../learning/discover';
import { distinctTranscripts, type History, type Transcript } from '../sessions/history';
import type { LearnOptions } from '../learning/learn';
import type { Project } from '../project';
import { topicState } from './places';

/** By session and file. */
export type Prose = Record<string, Remarks & { stamp: string }>;

const PROSE_VERSION = 1;
/** A process that is ended loses no more than this much reading. */
const SAVE_EVERY_MS = 10_000;
/** A result can come this many steps after its call. */
const OPEN_STEPS = 100;

type Entry = [path: string, transcript: Transcript];

const keyOf = ([path, { header }]: Entry): string => `${header.id} ${path}`;

export function loadProse(project: Project): Prose {
  return readState<Prose>(topicState(project, 'prose.json'), PROSE_VERSION) ?? {};
}

function unreadIn(history: History, prose: Prose): Entry[] {
  return distinctTranscripts(history).filter((entry) => prose[keyOf(entry)]?.stamp !== entry[1].stamp);
}

/** The sessions that no pass has seen, and a way to ask how many bytes the next one would read. */
export function backlogOf(history: History, prose: Prose): { sessions: number; bytes(): number } {
  const unread = unreadIn(history, prose);
  const fresh = unread.filter((entry) => !prose[keyOf(entry)]);
  return {
    sessions: new Set(fresh.map(([, { header }]) => rootSessionId(header.id))).size,
    bytes: () =>
      unread.reduce(
        (sum, [path]) => sum + ((isAbsolute(path) && statSync(path, { throwIfNoEntry: false })?.size) || 0),
        0,
      ),
  };
}

/** Reads the transcripts that are new or have grown into `prose`, and saves it. Gives how many there were. */
export async function readProse(
  project: Project,
  history: History,
  prose: Prose,
  { signal, onProgress }: Pick<LearnOptions, 'signal' | 'onProgress'>,
): Promise<number> {
  const unread = unreadIn(history, prose);
  if (!unread.length) return 0;
  const barred = mayReadAgentFolders(project) === false ? (await searchAgentFolders(project)).found : [];
  const allowed = unread.filter(([path]) => !barred.some((found) => found.path === path));
  const save = (): void => writeState(topicState(project, 'prose.json'), PROSE_VERSION, prose, { durable: true });
  let saved = Date.now();
  try {
    for (const [done, entry] of allowed.entries()) {
      onProgress?.(done, allowed.length, entry[0]);
      const remarks = (await remarksIn(entry, signal)) ?? prose[keyOf(entry)] ?? { statements: [], announcements: [] };
      prose[keyOf(entry)] = { ...remarks, stamp: entry[1].stamp };
      if (Date.now() - saved < SAVE_EVERY_MS) continue;
      save();
      saved = Date.now();
    }
  } finally {
    save();
  }
  return allowed.length;
}

/** Undefined where the file is gone, can't be read, or holds another session by now. */
async function remarksIn([path, { header, modified }]: Entry, signal?: AbortSignal): Promise<Remarks | undefined> {
  if (!isAbsolute(path)) return undefined;
  const { Listener } = await import('../../notes/remarks');
  const listener = new Listener(header, modified);
  try {
    const { session } = await readTranscript(path, {
      signal,
      wantsText: rulesRead,
      overhear: (step, text) => listener.hear(step, text),
      onProgress: (log) => log.drop(Math.max(0, log.state.steps.length - OPEN_STEPS)),
    });
    return session.id === header.id ? listener.remarks : undefined;
  } catch (error) {
    if (signal?.aborted || !isExpected(error)) throw error;
    return undefined;
  }
}
