// The tip files, parsed. The YAML is the truth: each file is checked against its stamp on every load.
import { join } from 'node:path';
import { stampOf } from '../system/files';
import { hashOf } from '../text/hash';
import { errorCode } from '../text/problem';
import { listTipFiles, readTipFile } from '../tips/files';
import { copyLocal } from './localTips';
import { noteSeen } from './outdated';
import type { Project } from './project';
import { readSnapshot, writeSnapshot, type TipFile } from './snapshotFile';

/** Raise it when parsing, terms or risks change. Each version has its own file, since a cache is never migrated. */
const SNAPSHOT_VERSION = 2;

/** A long-lived process reads the snapshot once. */
const loaded = new Map<string, { files: Map<string, TipFile>; unsaved: boolean }>();

const snapshotPath = ({ state, store }: Project): string =>
  join(state, 'cache', `tips-${SNAPSHOT_VERSION}-${hashOf(store)}`);

export function forgetSnapshot(project: Project): void {
  loaded.set(snapshotPath(project), { files: new Map(), unsaved: true });
}

/** A caller that is about to change files passes `save: false`: the snapshot would be out of date at once. */
export async function readTipFiles(project: Project, { save = true } = {}): Promise<TipFile[]> {
  const cache = snapshotPath(project);
  const known = loaded.get(cache) ?? { files: byPath(readSnapshot(cache, project.store)), unsaved: false };
  const files: TipFile[] = [];
  const changed: string[] = [];
  for (const path of [
    ...listTipFiles(project.store),
    ...listTipFiles(project.local),
    ...listTipFiles(project.personal),
  ]) {
    const stamp = stampOf(path);
    const file = known.files.get(path);
    if (file?.stamp !== stamp) changed.push(path);
    files.push(file?.stamp === stamp ? file : await parse(path, stamp));
  }
  const same = !changed.length && files.length === known.files.size;
  const current = same ? known.files : byPath(files);
  if (!same) for (const path of known.files.keys()) if (!current.has(path)) changed.push(path);
  const unsaved = known.unsaved || !same;
  const saving = unsaved && (save || changed.length > MANY_FILES);
  loaded.set(cache, { files: current, unsaved: unsaved && !saving });
  try {
    if (changed.some((path) => path.startsWith(project.local))) copyLocal(project);
    noteSeen(
      project,
      changed.flatMap((path) => current.get(path)?.summary?.cites ?? []),
    );
    if (saving) writeSnapshot(cache, project.store, files);
  } catch (error) {
    // Tips can be read on a full or read-only disk, only more slowly.
    if (!errorCode(error)) throw error;
  }
  return files;
}

/** Parsing more than this many again would cost the next command more than saving costs this one. */
const MANY_FILES = 20;

function byPath(files: TipFile[]): Map<string, TipFile> {
  const map = new Map<string, TipFile>();
  for (const file of files) map.set(file.path, file);
  return map;
}

async function parse(path: string, stamp: number): Promise<TipFile> {
  const [{ tip, faults }, { summarise }] = await Promise.all([readTipFile(path), import('./summarise')]);
  return { path, stamp, faults, summary: tip && summarise(tip), body: tip };
}
