import { mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { sync as writeFileAtomic } from 'write-file-atomic';
import { asObject, parseJson } from '../text/json';
import { errorCode, Problem } from '../text/problem';

/** A reader, or a crash, sees the old file or the new one and nothing between. */
export function writeAtomically(path: string, text: string): void {
  writeFileAtomic(path, text);
}

/** Undefined where there is no such file. */
export function readIfPresent(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'EISDIR'].includes(errorCode(error) ?? '')) return undefined;
    throw error;
  }
}

/** One of our own JSON files. A missing, damaged or older one reads as undefined; a newer one is refused. */
export function readState<T>(path: string, version: number): T | undefined {
  const { version: found, data } = asObject(parseJson(readIfPresent(path) ?? ''));
  if (Number(found) > version) throw newerFormat(path);
  return found === version ? (data as T) : undefined;
}

export function writeState(path: string, version: number, data: unknown, { durable = false } = {}): void {
  ensurePrivateFolder(dirname(path));
  writeFileAtomic(path, JSON.stringify({ version, data }), { fsync: durable, mode: 0o600 });
}

export function ensurePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
}

export function newerFormat(path: string): Problem {
  return new Problem(`${path} was written by a newer Trajectory Tips. Update this one to go on.`);
}
