// What every transcript of this project has shown. It outlives the transcripts, which agents delete.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { ensurePrivateFolder, readState, writeState } from '../../system/files';
import { compareText, groupBy } from '../../text/collections';
import { eventFiles } from '../../transcripts/eventFolder';
import { DIGEST_VERSION, type Digest } from '../learning/digest';
import type { Project } from '../project';

export interface Transcript extends Omit<Digest, 'worked'> {
  /** Of the file when it was read. While it stands, the file is not opened. */
  stamp: string;
  modified: string;
}

export interface History {
  /** By path; by `text:` or `gone:` and the session's id where there is no file. */
  transcripts: Record<string, Transcript>;
  /** Files that are no transcripts, so that the background doesn't try them again. */
  refused: Record<string, { stamp: string; cause: string }>;
  worked: Record<string, string>;
  /** By session: files of which only a section or a selection was read. Evidence in them can still be found. */
  excerpted: Record<string, string>;
}

export function emptyHistory(): History {
  return { transcripts: {}, refused: {}, worked: {}, excerpted: {} };
}

const HISTORY_VERSION = 1;
export const historyPath = (project: Project): string => join(project.state, 'history.json');

export function loadHistory(project: Project): History {
  return readState<History>(historyPath(project), HISTORY_VERSION, { durable: true }) ?? emptyHistory();
}

/** Throws if the file can't be reached. */
export function fileStamp(path: string): { stamp: string; modified: string } {
  const stats = statSync(path);
  const { mtime, mtimeMs, ino } = stats;
  // A folder's own time shows a new file, and not one that was still being written.
  const size = stats.isDirectory() ? eventFiles(path).reduce((sum, file) => sum + file.size, 0) : stats.size;
  return { stamp: `${DIGEST_VERSION} ${size} ${mtimeMs} ${ino}`, modified: mtime.toISOString() };
}

export function mergeHistory(history: History, news: History): History {
  for (const [key, transcript] of Object.entries(news.transcripts)) {
    const before = history.transcripts[key];
    // A log that each run overwrites is a new session each time, and the last one's lessons still count.
    if (before?.sightings.length && before.header.id !== transcript.header.id)
      history.transcripts[`gone:${before.header.id}`] = before;
    history.transcripts[key] = transcript;
    delete history.refused[key];
  }
  Object.assign(history.refused, news.refused);
  Object.assign(history.excerpted, news.excerpted);
  addWorked(history, news.worked);
  return history;
}

export function addWorked({ worked }: History, more: Record<string, string>): void {
  for (const [form, order] of Object.entries(more))
    if (!Object.hasOwn(worked, form) || order > (worked[form] ?? '')) worked[form] = order;
}

/** Two windows can do this at once: each merges into what the other saved. */
export async function saveHistory(project: Project, news: History): Promise<History> {
  const { withLock } = await import('../../system/lock');
  ensurePrivateFolder(project.state);
  return withLock(join(project.state, 'history.lock'), () => {
    const history = mergeHistory(loadHistory(project), news);
    writeState(historyPath(project), HISTORY_VERSION, history, { durable: true });
    return history;
  });
}

/** Turns the id of an export into that of the session it was made from, where that has been read. */
export function storedIds({ transcripts }: History): (id: string) => string {
  const stored = Object.values(transcripts)
    .flatMap(({ header: { id, exportId } }) => (exportId ? [[exportId, id] as const] : []))
    // Two chats can open with the same request. The choice must not depend on which was read first.
    .sort(([, a], [, b]) => compareText(a, b));
  const byExportId = new Map(stored);
  return (id) => byExportId.get(id) ?? id;
}

/** One session saved in two formats counts once, in the format that recorded the most. */
export function distinctTranscripts(history: History): [key: string, transcript: Transcript][] {
  const storedId = storedIds(history);
  const worth = ({ header, tally }: Transcript): number => Number(header.tokens.input > 0) * 1e9 + tally.withResults;
  const bestFirst = ([, a]: [string, Transcript], [, b]: [string, Transcript]): number =>
    worth(b) - worth(a) ||
    b.tally.calls - a.tally.calls ||
    Number(Boolean(b.header.exportId)) - Number(Boolean(a.header.exportId));
  const sessions = groupBy(Object.entries(history.transcripts), ([, { header }]) => storedId(header.id));
  return [...sessions.values()].flatMap((copies) => {
    const best = copies.toSorted(bestFirst)[0]?.[1].header;
    return copies.filter(([, { header }]) => header.format === best?.format && header.id === best.id);
  });
}
