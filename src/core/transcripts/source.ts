import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { Problem } from '../text/problem';
import { eventFiles, joined } from './eventFolder';
import { MAX_LINE_BYTES, megabytes } from './limits';

/** The path of a transcript or of a folder of events, or text with a name to show for it: a selection, or standard input. */
export type Input = string | { name: string; text: string };

export function nameOfInput(input: Input): string {
  return typeof input === 'string' ? input : input.name;
}

/** Bytes that can be read from any position. */
export interface Source {
  name: string;
  /** Absolute. Text that was handed over has none. */
  path?: string;
  size: number;
  /** Synchronous: a trip to the thread pool costs more than a read from the page cache. `into` is scratch space. */
  read(position: number, length: number, into?: Buffer): Buffer;
}

/** Decodes UTF-8 and drops a byte order mark. */
export const decoder = new TextDecoder();

const CHUNK_BYTES = 512 * 1024;
const NEWLINE = 0x0a;

export async function withSource<T>(input: Input, use: (source: Source) => T | Promise<T>): Promise<T> {
  if (typeof input !== 'string') {
    const bytes = Buffer.from(input.text);
    const read = (position: number, length: number): Buffer => bytes.subarray(position, position + length);
    return use({ name: input.name, size: bytes.length, read });
  }
  // Opening a named pipe would otherwise wait for a writer.
  const file = openSync(input, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(file);
    const events = stats.isDirectory() ? eventFiles(resolve(input)) : [];
    if (events.length) return await use({ name: basename(input), path: resolve(input), ...joined(events) });
    if (!stats.isFile()) throw new Problem(stats.isDirectory() ? 'it is a folder' : 'it is not a regular file');
    const read = (position: number, length: number, into?: Buffer): Buffer => {
      const wanted = Math.max(0, Math.min(length, stats.size - position));
      const buffer = into ?? Buffer.allocUnsafe(wanted);
      return buffer.subarray(0, readSync(file, buffer, 0, wanted, position));
    };
    return await use({ name: basename(input), path: resolve(input), size: stats.size, read });
  } finally {
    closeSync(file);
  }
}

/**
 * Calls `onLine` for each finished line from `start` on, until it returns false; a line's bytes last only for
 * that call. Gives back the bytes of an unfinished last line, and the position at which they begin.
 */
export async function readLines(
  source: Source,
  start: number,
  onLine: (line: Buffer) => boolean | void,
  { signal, chunkBytes = CHUNK_BYTES }: { signal?: AbortSignal; chunkBytes?: number } = {},
): Promise<{ offset: number; unfinished: Buffer }> {
  let offset = start;
  const pieces: Buffer[] = [];
  const scratch = Buffer.allocUnsafe(Math.min(chunkBytes, Math.max(0, source.size - start)));
  for (let position = start; position < source.size;) {
    // Lets a cancellation, or any other request to this thread, through.
    await setImmediate();
    signal?.throwIfAborted();
    const chunk = source.read(position, chunkBytes, scratch);
    if (!chunk.length) break;
    let from = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, from)) >= 0; from = end + 1) {
      const piece = chunk.subarray(from, end);
      const line = pieces.length ? Buffer.concat([...pieces.splice(0), piece]) : piece;
      offset = position + end + 1;
      if (onLine(line) === false) return { offset, unfinished: Buffer.alloc(0) };
    }
    pieces.push(Buffer.from(chunk.subarray(from)));
    position += chunk.length;
    if (position - offset > MAX_LINE_BYTES) throw new Problem(`it has a line of over ${megabytes(MAX_LINE_BYTES)}`);
  }
  return { offset, unfinished: Buffer.concat(pieces) };
}
