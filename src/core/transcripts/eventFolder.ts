// OpenHands saves each event of a session as a file. The folder is read as if it were one file of JSON lines.
import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Problem } from '../text/problem';
import { MAX_LINE_BYTES, megabytes } from './limits';

const FOLDER_NAME = 'events';
const EVENT_NAME = /^(?:(\d+)|event-(\d+)-[\da-f-]+)\.json$/i;
/** Older versions save the events again, in pages, in a folder beside the first. */
const PAGE = /[\\/]event_cache[\\/]\d+-\d+\.json$/;
const NEWLINE = 0x0a;
const SPACE = 0x20;

export interface EventFile {
  path: string;
  size: number;
}

/** The folder that this file would be a part of, going by its name alone. */
export function eventFolderOf(path: string): string | undefined {
  if (PAGE.test(path)) return join(dirname(dirname(path)), FOLDER_NAME);
  return EVENT_NAME.test(basename(path)) && basename(dirname(path)) === FOLDER_NAME ? dirname(path) : undefined;
}

/** In the order of the events. Empty for any other folder. Links are passed over: a clone can hold such a folder. */
export function eventFiles(folder: string): EventFile[] {
  if (basename(folder) !== FOLDER_NAME) return [];
  return readdirSync(folder)
    .flatMap((name) => {
      const [, plain, padded] = EVENT_NAME.exec(name) ?? [];
      const path = join(folder, name);
      const stats = (plain ?? padded) ? lstatSync(path, { throwIfNoEntry: false }) : undefined;
      return stats?.isFile() ? { path, size: stats.size, number: Number(plain ?? padded) } : [];
    })
    .sort((a, b) => a.number - b.number);
}

/** Each file becomes a line of its own length, so any position can be read without the files before it. */
export function joined(files: EventFile[]): { size: number; read(position: number, length: number): Buffer } {
  let size = 0;
  const placed = files.map((file) => ({ ...file, start: (size += file.size + 1) - file.size - 1 }));
  const read = (position: number, length: number): Buffer => {
    const wanted = placed.filter(({ start, size }) => start < position + length && start + size >= position);
    const from = position - (wanted[0]?.start ?? position);
    return Buffer.concat(wanted.map(lineOf)).subarray(from, from + length);
  };
  return { size, read };
}

function lineOf({ path, size }: EventFile): Buffer {
  if (size > MAX_LINE_BYTES) throw new Problem(`it has an event of over ${megabytes(MAX_LINE_BYTES)}`);
  const line = Buffer.alloc(size + 1, SPACE);
  readFileSync(path).copy(line, 0, 0, size);
  // In JSON a line break can only stand between values.
  for (let at = 0; (at = line.indexOf(NEWLINE, at)) >= 0;) line[at] = SPACE;
  line[size] = NEWLINE;
  return line;
}
