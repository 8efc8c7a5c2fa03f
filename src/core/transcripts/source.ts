import { constants, open } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { Problem } from '../text/problem';
import { MAX_LINE_BYTES, megabytes } from './limits';

/** A transcript's path, or text with a name to show for it: a selection, or standard input. */
export type Input = string | { name: string; text: string };

/** Bytes that can be read from any position. */
export interface Source {
  name: string;
  /** Absolute. Text that was handed over has none. */
  path?: string;
  size: number;
  read(position: number, length: number): Promise<Buffer>;
}

const CHUNK_BYTES = 1024 * 1024;
const NEWLINE = 0x0a;

export async function withSource<T>(input: Input, use: (source: Source) => Promise<T>): Promise<T> {
  if (typeof input !== 'string') {
    const bytes = Buffer.from(input.text);
    const read = (position: number, length: number): Promise<Buffer> =>
      Promise.resolve(bytes.subarray(position, position + length));
    return use({ name: input.name, size: bytes.length, read });
  }
  // Opening a named pipe would otherwise wait for a writer.
  const file = await open(input, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = await file.stat();
    if (!stats.isFile()) throw new Problem(stats.isDirectory() ? 'it is a folder' : 'it is not a regular file');
    const read = async (position: number, length: number): Promise<Buffer> => {
      const wanted = Math.max(0, Math.min(length, stats.size - position));
      const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(wanted), 0, wanted, position);
      return buffer.subarray(0, bytesRead);
    };
    return await use({ name: basename(input), path: resolve(input), size: stats.size, read });
  } finally {
    await file.close();
  }
}

/**
 * Calls `onLine` for each finished line from `start` on, until it returns false. Gives back the bytes of an
 * unfinished last line, and the position at which they begin.
 */
export async function readLines(
  source: Source,
  start: number,
  onLine: (line: Buffer) => boolean | void,
  { signal, chunkBytes = CHUNK_BYTES }: { signal?: AbortSignal; chunkBytes?: number } = {},
): Promise<{ offset: number; unfinished: Buffer }> {
  let offset = start;
  const pieces: Buffer[] = [];
  let ahead: Promise<Buffer> | undefined;
  for (let position = start; position < source.size;) {
    signal?.throwIfAborted();
    const chunk = await (ahead ?? source.read(position, chunkBytes));
    if (!chunk.length) break;
    // The disk fetches the next chunk while this one is parsed. If we stop first, its failure no longer matters.
    ahead = position + chunk.length < source.size ? source.read(position + chunk.length, chunkBytes) : undefined;
    ahead?.catch(() => undefined);
    let from = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, from)) >= 0; from = end + 1) {
      const piece = chunk.subarray(from, end);
      const line = pieces.length ? Buffer.concat([...pieces.splice(0), piece]) : piece;
      offset = position + end + 1;
      if (onLine(line) === false) return { offset, unfinished: Buffer.alloc(0) };
    }
    pieces.push(chunk.subarray(from));
    position += chunk.length;
    if (position - offset > MAX_LINE_BYTES) throw new Problem(`it has a line of over ${megabytes(MAX_LINE_BYTES)}`);
  }
  return { offset, unfinished: Buffer.concat(pieces) };
}
