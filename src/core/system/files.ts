import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorCode, Problem } from '../text/problem';
import { unsealed, sealed } from './seal';

type WriteOptions = { flush?: boolean; mode?: number };

/** A reader, or a crash, sees the old file or the new one and nothing between. Without `mode` it keeps its own. */
export function writeAtomically(path: string, data: string | Buffer, options?: WriteOptions): void {
  const draft = writeDraft(path, data, options);
  try {
    renameSync(draft, path);
  } catch (error) {
    abandon(draft, path, error);
  }
}

/** A whole file beside `path`, to be renamed into place. Gives its path. */
export function writeDraft(path: string, data: string | Buffer, { flush = true, mode }: WriteOptions = {}): string {
  const draft = `${path}.${process.pid}-${Math.floor(Math.random() * 1e9)}.tmp`;
  try {
    writeFileSync(draft, data, { flush, flag: 'wx', mode: mode ?? statSync(path, { throwIfNoEntry: false })?.mode });
  } catch (error) {
    abandon(draft, path, error);
  }
  return draft;
}

function abandon(draft: string, path: string, error: unknown): never {
  rmSync(draft, { force: true });
  throw Object.assign(error as Error, { path });
}

/** For what can be made again, and need not wait for the disk. */
export function writeCache(path: string, data: string | Buffer): void {
  ensurePrivateFolder(dirname(path));
  writeAtomically(path, data, { flush: false, mode: 0o600 });
}

/** Undefined where there is no such file. */
export function readIfPresent(path: string): string | undefined {
  try {
    // Asking first is much cheaper than the exception.
    return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'EISDIR'].includes(errorCode(error) ?? '')) return undefined;
    throw error;
  }
}

/** For a file that may be written back, where a wrong guess at its encoding would damage it. */
export function readUtf8(path: string, { keepMark = false } = {}): string {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: keepMark }).decode(readFileSync(path));
  } catch (error) {
    throw error instanceof TypeError ? new Problem('the file is not UTF-8 text; save it as UTF-8') : error;
  }
}

/** The change time moves on any write. The size and the inode tell apart two writes within one tick of the clock. */
export function stampOf(path: string): number {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? stats.ctimeMs + stats.size * 1e7 + (stats.ino % 9973) * 1e3 : 0;
}

interface StateOptions {
  durable?: boolean;
  /** A person may change it, so it is not sealed. */
  editable?: boolean;
}

/**
 * One of our own JSON files. A missing or older one reads as undefined, and a newer one is refused. So is a damaged one
 * that is `durable`, since the next write would replace what can't be made again.
 */
export function readState<T>(path: string, version: number, { durable = false } = {}): T | undefined {
  const text = readIfPresent(path)?.trim() ?? '';
  const { version: found, data } = unsealed(text) ?? {};
  if (Number(found) > version) throw newerFormat(path);
  if (durable && text && data === undefined)
    throw new Problem(`${path} is damaged. Restore it, or delete it to go on without what it holds.`);
  return found === version ? (data as T) : undefined;
}

export function writeState(path: string, version: number, data: unknown, options?: StateOptions): void {
  writeStateText(path, version, JSON.stringify(data), options);
}

/** For data that is JSON already. */
export function writeStateText(
  path: string,
  version: number,
  json: string,
  { durable = false, editable }: StateOptions = {},
): void {
  ensurePrivateFolder(dirname(path));
  const text = `{"version":${version},"data":${json}}`;
  writeAtomically(path, editable ? text : sealed(text), { flush: durable, mode: 0o600 });
}

export function ensurePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
}

export function newerFormat(path: string): Problem {
  return new Problem(`${path} was written by a newer Trajectory Tips. Update this one to go on.`);
}
