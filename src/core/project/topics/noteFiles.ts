// The notes on disk. A pass writes only in `local/notes`. A copy in `notes` is made when a person shares one.
import { existsSync, lstatSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { joinNote, mergeNotes, splitNote, type NoteParts } from '../../notes/noteFile';
import { readUtf8, writeAtomically } from '../../system/files';
import { causeOf, describeError, isExpected, Problem } from '../../text/problem';
import { ensureFolder, linkTo, listFiles } from '../../tips/files';
import { NOTE_FILE } from '../store/localTips';
import { hasMarkers, sidesOf } from '../teams/markers';

/** Far more than anyone writes by hand. */
const MAX_NOTE_BYTES = 1024 * 1024;

export const notePath = (folder: string, name: string): string => join(folder, `${name}.md`);

/** Undefined where there is no file. Conflict markers are resolved. Throws a Problem that names one that can't be used. */
export function readNote(path: string, fresh?: string): (NoteParts & { conflicted?: true }) | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  try {
    if (!stats.isFile() || linkTo(dirname(path)))
      throw new Problem('it is not a plain file, and links are not followed');
    if (stats.size > MAX_NOTE_BYTES) throw new Problem(`it is over ${MAX_NOTE_BYTES / 1024} KB`);
    const text = readUtf8(path);
    const sides = hasMarkers(text) && sidesOf(text);
    return sides ? { ...mergeNotes(sides), conflicted: true } : splitNote(text, fresh);
  } catch (error) {
    throw new Problem(`${path}: ${causeOf(error)}. This note is left as it is.`);
  }
}

/** The notes in which git has left conflict markers, each with its mended text. */
export function conflictedNotes(folder: string): { path: string; text: string }[] {
  return listFiles(folder, NOTE_FILE).flatMap((path) => {
    const parts = readOrReport(path, []);
    return parts?.conflicted ? { path, text: joinNote(parts) } : [];
  });
}

export function readOrReport(path: string, faults: string[]): ReturnType<typeof readNote> {
  try {
    return readNote(path);
  } catch (error) {
    if (!isExpected(error)) throw error;
    faults.push(describeError(error));
    return undefined;
  }
}

export const ownTextOf = (parts: NoteParts | undefined): string[] =>
  [parts?.above ?? '', parts?.below ?? ''].filter(Boolean);

/** Puts `generated` in place of our text. `more` are paragraphs of a person's, added unless they are there. */
export function writeNote(folder: string, name: string, generated: string, more: string[] = []): void {
  ensureFolder(folder);
  const path = notePath(folder, name);
  const { above = '', below = '' } = readNote(path, generated) ?? {};
  const added = more.filter((paragraph) => !above.includes(paragraph) && !below.includes(paragraph));
  // Only a person's text can't be made again, so only that is worth waiting for the disk.
  writeAtomically(path, joinNote({ above, generated, below: [below, ...added].join('\n\n').replace(/^\n+/, '') }), {
    flush: Boolean(above || below),
  });
}

/** For a topic that has no tips left. */
export function clearNote(folder: string, name: string): void {
  const path = notePath(folder, name);
  if (ownTextOf(readNote(path)).length) writeNote(folder, name, '');
  else if (existsSync(path)) rmSync(path);
}
