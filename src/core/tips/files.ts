// The tip files of one folder. Callers that write hold the store's lock.
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { readUtf8, writeAtomically, writeDraft } from '../system/files';
import { letLockRenew } from '../system/renewal';
import { causeOf, errorCode, Problem } from '../text/problem';
import type { Tip } from './tip';
import type { Parsed } from './yamlFormat';

export const ARCHIVE = '.archive';

/** A tip with all the evidence that is kept takes about 30 KB. */
export const MAX_FILE_BYTES = 256 * 1024;
/** File systems allow a name 255 bytes, and a draft's adds some. */
const MAX_STEM = 120;
const TIP_FILE = /^[^.].*\.ya?ml$/i;
/** What a writer that was killed leaves behind. */
const LEFTOVER = /\.(?:ya?ml|md|gitignore)\.\d+-\d+\.tmp$/i;

/** Every read and write of a tip starts here. */
async function yamlFormat(): Promise<typeof import('./yamlFormat')> {
  await letLockRenew();
  return import('./yamlFormat');
}

/** The folders that lie inside a store, or inside one another. */
const NESTED = new Set(['local', 'notes', ARCHIVE]);
/** Windows takes these for devices, whatever the ending, and git can't check such a file out there. */
const DEVICE = /^(?:con|prn|aux|nul|(?:com|lpt)\d)$/;

/** The link on the way from the store down to this folder, if any. In a cloned repository it could lead anywhere. */
export function linkTo(folder: string): string | undefined {
  const above = NESTED.has(basename(folder)) ? linkTo(dirname(folder)) : undefined;
  return above ?? (lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink() ? folder : undefined);
}

function isRealFolder(folder: string): boolean {
  return (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() ?? false) && !linkTo(folder);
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

/** By their text. A run that learns tips loads them next, and YAML with much evidence is slow to parse. */
const justCreated = new Map<string, Parsed | undefined>();
const MAX_CREATED = 200;

export async function readTipFile(path: string): Promise<Parsed> {
  const { parseTip } = await yamlFormat();
  try {
    const text = readTipText(path);
    const known = justCreated.get(text);
    justCreated.delete(text);
    return known ?? parseTip(text);
  } catch (error) {
    return {
      faults: errorCode(error) === 'ENOENT' ? [] : [{ line: 1, message: `${causeOf(error)}. This tip is skipped.` }],
    };
  }
}

export function readTipText(path: string): string {
  if (lstatSync(path).size > MAX_FILE_BYTES) throw new Problem(`the file is over ${MAX_FILE_BYTES / 1024} KB`);
  return readUtf8(path);
}

export function ensureFolder(folder: string): void {
  const link = linkTo(folder);
  if (link) throw new Problem(`${link} is a link, and tips are never written through one`);
  mkdirSync(folder, { recursive: true });
}

/** A path in the folder that no file has yet. */
export function freePath(folder: string, name: string): string {
  ensureFolder(folder);
  let path = join(folder, name);
  for (let n = 2; existsSync(path); n++) path = join(folder, name.replace(/(?=\.ya?ml$)/i, `-${n}`));
  return path;
}

/** An id may be any text, so only its plainest characters go into a path. */
function pathForId(folder: string, id: string): string {
  const stem = id
    .toLowerCase()
    .replace(/[^a-z\d_-]+/g, '-')
    .replace(/^-|-$/g, '')
    .replace(DEVICE, 'tip-$&')
    .slice(0, MAX_STEM);
  return freePath(folder, `${stem || 'tip'}.yaml`);
}

export async function createTipFile(folder: string, tip: Tip): Promise<string> {
  const { formatTip, asParsed } = await yamlFormat();
  const [path, text] = [pathForId(folder, tip.id), formatTip(tip)];
  writeAtomically(path, text);
  if (justCreated.size < MAX_CREATED) justCreated.set(text, asParsed(tip));
  return path;
}

/** A file for a tip with another id, which starts from this one's text and so keeps its comments. */
export async function deriveTipFile(
  path: string,
  folder: string,
  changes: Partial<Tip> & { id: string },
): Promise<void> {
  const { editTip } = await yamlFormat();
  writeAtomically(pathForId(folder, changes.id), editTip(readTipText(path), changes));
}

/** Reads the file afresh, so that a hand edit made a moment ago is kept. */
export async function changeTipFile(path: string, change: (tip: Tip) => Partial<Tip>): Promise<Tip> {
  const format = await yamlFormat();
  const { text, tip } = readUsable(format, path);
  const changes = change(tip);
  if (Object.keys(changes).length) writeAtomically(path, format.editTip(text, changes));
  return { ...tip, ...changes };
}

function readUsable({ parseTip }: typeof import('./yamlFormat'), path: string): { text: string; tip: Tip } {
  const text = readTipText(path);
  const { tip, faults } = parseTip(text);
  if (!tip) throw new Problem(`${path}:${faults[0]?.line}: ${faults[0]?.message}`);
  return { text, tip };
}

export interface Rewrite {
  path: string;
  change: (tip: Tip) => Partial<Tip>;
  /** The folder that it moves to. With `copy`, the file also stays. */
  to?: string;
  copy?: boolean;
}

export type Drafted = Rewrite & { draft: string };

/** For files that must change together. All that needs room on the disk, `record` included, is done before any does. */
export async function rewriteTipFiles(rewrites: Rewrite[], record: (drafts: Drafted[]) => void): Promise<void> {
  const drafts: Drafted[] = [];
  try {
    for (const rewrite of rewrites) {
      const { path, change, to = dirname(path) } = rewrite;
      const format = await yamlFormat();
      const { text, tip } = readUsable(format, path);
      ensureFolder(to);
      drafts.push({ ...rewrite, draft: writeDraft(join(to, basename(path)), format.editTip(text, change(tip))) });
    }
    record(drafts);
    for (const { path, draft, to, copy } of drafts) {
      renameSync(draft, to ? freePath(to, basename(path)) : path);
      if (to && !copy) rmSync(path);
    }
  } finally {
    for (const { draft } of drafts) rmSync(draft, { force: true });
  }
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

export const archiveOf = (path: string): string => join(dirname(path), ARCHIVE);

export function archiveTipFile(path: string): string {
  return moveTipFile(path, archiveOf(path));
}

export async function copyTipFile(path: string, folder: string, changes: Partial<Tip>): Promise<void> {
  const { editTip } = await yamlFormat();
  writeAtomically(freePath(folder, basename(path)), editTip(readTipText(path), changes));
}

export function removeLeftovers(folder: string): void {
  for (const inner of [folder, join(folder, ARCHIVE), join(folder, 'notes')])
    for (const path of listFiles(inner, LEFTOVER)) rmSync(path, { force: true });
}
