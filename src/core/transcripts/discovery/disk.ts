// Agents delete and move their files at any time, so here a path that can't be read is an empty one.
import type { Dirent } from 'node:fs';
import { lstat, readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { asString, parseJson } from '../../text/json';
import { withSource } from '../source';

/** The folder is nearly always in the first bytes, but it can follow a prompt that holds pasted images. */
const HEAD_SIZES = [16 * 1024, 256 * 1024, 8 * 1024 * 1024];
const MAX_INDEX_BYTES = 32 * 1024 * 1024;

function entriesOf(folder: string): Promise<Dirent[]> {
  return readdir(folder, { withFileTypes: true }).catch(() => []);
}

/** Links are listed too, since they may lead to a folder. */
export async function subfoldersOf(folder: string): Promise<string[]> {
  return (await entriesOf(folder)).filter((entry) => !entry.isFile()).map((entry) => entry.name);
}

/** Relative paths, with `/`. */
export async function filesUnder(folder: string, depth: number): Promise<string[]> {
  const lists = (await entriesOf(folder)).map(async (entry) => {
    if (entry.isFile()) return [entry.name];
    const below = depth > 0 ? await filesUnder(join(folder, entry.name), depth - 1) : [];
    return [...(entry.isSymbolicLink() ? [entry.name] : []), ...below.map((path) => `${entry.name}/${path}`)];
  });
  return (await Promise.all(lists)).flat();
}

export async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isDirectory() ?? false;
}

export async function isLink(path: string): Promise<boolean> {
  return (await lstat(path).catch(() => undefined))?.isSymbolicLink() ?? false;
}

export async function sizeOf(path: string): Promise<number> {
  return (await stat(path).catch(() => undefined))?.size ?? 0;
}

/** The text of an agent's index or settings file. */
export function readIndex(path: string): Promise<string> {
  return withSource(path, (source) => new TextDecoder().decode(source.read(0, MAX_INDEX_BYTES))).catch(() => '');
}

/** Reads no more of a file's head than `find` needs to give an answer. */
export function peek<T>(path: string, find: (head: string) => T | undefined): Promise<T | undefined> {
  return withSource(path, (source) => {
    for (const size of HEAD_SIZES) {
      const found = find(source.read(0, size).toString());
      if (found !== undefined || size >= source.size) return found;
    }
    return undefined;
  }).catch(() => undefined);
}

/** What a pattern's first matching group holds, where the text searched is raw JSON. */
export function findInJson(json: string, pattern: RegExp): string | undefined {
  const escaped = pattern.exec(json)?.slice(1).find(Boolean);
  return (escaped && asString(parseJson(`"${escaped}"`))) || undefined;
}
