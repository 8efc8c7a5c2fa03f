// The tip files, parsed. The YAML is the truth: each file is checked against its stamp on every load.
import { join } from 'node:path';
import { stampOf } from '../../system/files';
import { hashOf } from '../../text/hash';
import { errorCode } from '../../text/problem';
import { listTipFiles, readTipFile } from '../../tips/files';
import { copyLocal } from './localTips';
import { noteSeen } from './outdated';
import type { Project } from '../project';
import { readSnapshot, tipOf, writeSnapshot, type TipFile } from './snapshotFile';
import type { Tip } from '../../tips/tip';

/** Raise it when parsing, terms or risks change. Each version has its own file, since a cache is never migrated. */
const SNAPSHOT_VERSION = 3;

/** A long-lived process reads the snapshot once. */
const loaded = new Map<string, { files: TipFile[]; unsaved: boolean }>();

const snapshotPath = ({ state, store }: Project): string =>
  join(state, 'cache', `tips-${SNAPSHOT_VERSION}-${hashOf(store)}`);

export function forgetSnapshot(project: Project): void {
  loaded.set(snapshotPath(project), { files: [], unsaved: true });
}

/** A caller that is about to change files passes `save: false`: the snapshot would be out of date at once. */
export async function readTipFiles(project: Project, { save = true } = {}): Promise<TipFile[]> {
  const cache = snapshotPath(project);
  const known = loaded.get(cache) ?? { files: readSnapshot(cache, project.store), unsaved: false };
  const paths = [project.store, project.local, project.personal]
    .map(listTipFiles)
    .reduce((all, some) => all.concat(some));
  const stamps = paths.map(stampOf);
  const same =
    paths.length === known.files.length &&
    known.files.every((file, i) => file.stamp === stamps[i] && file.path === paths[i]);
  const { files, changed, gone } = same
    ? { ...known, changed: [], gone: [] }
    : await updated(known.files, paths, stamps);
  const unsaved = known.unsaved || !same;
  const saving = unsaved && (save || changed.length ** 2 * ROWS_PER_PARSE > files.length);
  loaded.set(cache, { files, unsaved: unsaved && !saving });
  try {
    if ([...changed, ...gone].some(({ path }) => path.startsWith(project.local))) copyLocal(project);
    noteSeen(
      project,
      changed.flatMap(({ summary }) => summary?.cites ?? []),
    );
    if (saving) writeSnapshot(cache, project.store, files);
  } catch (error) {
    // Tips can be read on a full or read-only disk, only more slowly.
    if (!errorCode(error)) throw error;
  }
  return files;
}

/**
 * Saving this many rows costs about as much as parsing one file twice. In a run of writes each parses all that the
 * earlier ones changed, so the cost of not saving grows with the square of their number.
 */
const ROWS_PER_PARSE = 150;

async function updated(
  known: TipFile[],
  paths: string[],
  stamps: number[],
): Promise<Record<'files' | 'changed' | 'gone', TipFile[]>> {
  const left = new Map<string, TipFile>();
  for (const file of known) left.set(file.path, file);
  const [files, changed]: [TipFile[], TipFile[]] = [[], []];
  for (let i = 0; i < paths.length; i++) {
    const [path, stamp] = [paths[i]!, stamps[i]!];
    let file = left.get(path);
    left.delete(path);
    if (file?.stamp !== stamp) changed.push((file = await parse(path, stamp, file)));
    files.push(file);
  }
  return { files, changed, gone: [...left.values()] };
}

async function parse(path: string, stamp: number, before?: TipFile): Promise<TipFile> {
  const { tip, faults } = await readTipFile(path);
  // Most changes are feedback, and summarising costs more than parsing does.
  const kept = tip && before?.summary && withoutUse(tip) === withoutUse(tipOf(before)) ? before.summary : undefined;
  const summary = tip && (kept ?? (await import('./summarise')).summarise(tip));
  return { path, stamp, faults, summary, body: tip };
}

/** The fields that feedback writes. A summary depends on none of them. */
const USE = ['effectiveness', 'tallies', 'updated', 'worded', 'seen_wordings'];

const withoutUse = (tip: Tip): string =>
  JSON.stringify(tip, (name, value: unknown) => (USE.includes(name) ? undefined : value));
