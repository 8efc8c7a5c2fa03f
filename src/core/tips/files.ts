// The tip files of one folder. Callers that write hold the store's lock.
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { readUtf8, writeAtomically } from '../system/files';
import { causeOf, errorCode, Problem } from '../text/problem';
import type { Tip } from './tip';
import type { Parsed } from './yamlFormat';

export const ARCHIVE = '.archive';

/** A tip with all the evidence that is kept takes about 30 KB. */
const MAX_FILE_BYTES = 256 * 1024;
const TIP_FILE = /^[^.].*\.ya?ml$/i;
/** What a writer that was killed leaves behind. */
const LEFTOVER = /\.ya?ml\.\d+-\d+\.tmp$/i;

const yamlFormat = (): Promise<typeof import('./yamlFormat')> => import('./yamlFormat');

/** Links are never followed: in a cloned repository they could lead anywhere. */
function isRealFolder(folder: string): boolean {
  return lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

export const listTipFiles = (folder: string): string[] => listFiles(folder, TIP_FILE);

export function listFiles(folder: string, named: RegExp): string[] {
  if (!isRealFolder(folder)) return [];
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && named.test(entry.name))
    .map(({ name }) => name)
    .sort()
    .map((name) => folder + sep + name);
}

export async function readTipFile(path: string): Promise<Parsed> {
  const { parseTip } = await yamlFormat();
  try {
    return parseTip(readText(path));
  } catch (error) {
    return {
      faults: errorCode(error) === 'ENOENT' ? [] : [{ line: 1, message: `${causeOf(error)}. This tip is skipped.` }],
    };
  }
}

function readText(path: string): string {
  if (lstatSync(path).size > MAX_FILE_BYTES) throw new Problem(`the file is over ${MAX_FILE_BYTES / 1024} KB`);
  return readUtf8(path);
}

export function ensureFolder(folder: string): void {
  mkdirSync(folder, { recursive: true });
  if (!isRealFolder(folder)) throw new Problem(`${folder} is a link, and tips are never written through one`);
}

/** A path in the folder that no file has yet. */
function freePath(folder: string, name: string): string {
  ensureFolder(folder);
  let path = join(folder, name);
  for (let n = 2; existsSync(path); n++) path = join(folder, name.replace(/(?=\.ya?ml$)/i, `-${n}`));
  return path;
}

export async function createTipFile(folder: string, tip: Tip): Promise<string> {
  const { formatTip } = await yamlFormat();
  const stem = tip.id
    .toLowerCase()
    .replace(/[^a-z\d_-]+/g, '-')
    .replace(/^-|-$/g, '');
  const path = freePath(folder, `${stem || 'tip'}.yaml`);
  writeAtomically(path, formatTip(tip));
  return path;
}

/** Reads the file afresh, so that a hand edit made a moment ago is kept. */
export async function changeTipFile(path: string, change: (tip: Tip) => Partial<Tip>): Promise<Tip> {
  const { editTip, parseTip } = await yamlFormat();
  const text = readText(path);
  const { tip, faults } = parseTip(text);
  if (!tip) throw new Problem(`${path}:${faults[0]?.line}: ${faults[0]?.message}`);
  const changes = change(tip);
  if (Object.keys(changes).length) writeAtomically(path, editTip(text, changes));
  return { ...tip, ...changes };
}

export function moveTipFile(path: string, folder: string): string {
  const target = freePath(folder, basename(path));
  try {
    renameSync(path, target);
  } catch (error) {
    // A worktree can be on another disk than its main checkout.
    if (errorCode(error) !== 'EXDEV') throw error;
    writeAtomically(target, readFileSync(path, 'utf8'));
    rmSync(path);
  }
  return target;
}

export function archiveTipFile(path: string): string {
  return moveTipFile(path, join(dirname(path), ARCHIVE));
}

/** Keeps a tip as it is now, before it is changed. */
export function archiveCopy(path: string): string {
  const target = freePath(join(dirname(path), ARCHIVE), basename(path));
  writeAtomically(target, readText(path));
  return target;
}

export async function copyTipFile(path: string, folder: string, changes: Partial<Tip>): Promise<void> {
  const { editTip } = await yamlFormat();
  writeAtomically(freePath(folder, basename(path)), editTip(readText(path), changes));
}

export function removeLeftovers(folder: string): void {
  for (const name of isRealFolder(folder) ? readdirSync(folder) : []) {
    if (LEFTOVER.test(name)) rmSync(join(folder, name), { force: true });
  }
}
