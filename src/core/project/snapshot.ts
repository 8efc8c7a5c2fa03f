// The tip files, parsed. The YAML is the truth: each file is checked against its stamp on every load.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { indexTerms } from '../recall/terms';
import { readState, writeState } from '../system/files';
import { hashOf } from '../text/hash';
import { errorCode } from '../text/problem';
import { listTipFiles, readTipFile } from '../tips/files';
import { riskOf } from '../tips/risk';
import type { Parsed } from '../tips/yamlFormat';
import { copyLocal } from './localTips';
import type { Project } from './project';

export interface TipFile extends Parsed {
  path: string;
  stamp: string;
  terms: string;
  risk?: string;
}

/** Raise it when parsing, terms or risks change. Each version has its own file, since a cache is never migrated. */
const SNAPSHOT_VERSION = 1;
/** Writing a large snapshot costs more than parsing a few files again. */
const LAG_PER_TIP = 1 / 500;

/** A long-lived process parses the snapshot once. */
const loaded = new Map<string, { files: Map<string, TipFile>; unsaved: number }>();

export async function readTipFiles(project: Project): Promise<TipFile[]> {
  const cache = join(project.state, 'cache', `tips-${SNAPSHOT_VERSION}-${hashOf(project.store)}.json`);
  const known = loaded.get(cache) ?? { files: byPath(readState<TipFile[]>(cache, SNAPSHOT_VERSION) ?? []), unsaved: 0 };
  const files: TipFile[] = [];
  const changed: string[] = [];
  for (const path of [...listTipFiles(project.store), ...listTipFiles(project.local)]) {
    const stamp = stampOf(path);
    const file = known.files.get(path);
    if (file?.stamp !== stamp) changed.push(path);
    files.push(file?.stamp === stamp ? file : await parse(path, stamp));
  }
  const current = byPath(files);
  if (files.length - changed.length < known.files.size)
    changed.push(...[...known.files.keys()].filter((path) => !current.has(path)));
  const unsaved = known.unsaved + changed.length;
  const save = unsaved > files.length * LAG_PER_TIP;
  loaded.set(cache, { files: current, unsaved: save ? 0 : unsaved });
  try {
    if (changed.some((path) => path.startsWith(project.local))) copyLocal(project);
    if (save) writeState(cache, SNAPSHOT_VERSION, files);
  } catch (error) {
    // Tips can be read on a full or read-only disk, only more slowly.
    if (!errorCode(error)) throw error;
  }
  return files;
}

const byPath = (files: TipFile[]): Map<string, TipFile> => new Map(files.map((file) => [file.path, file]));

/** The change time moves on any write, even one that keeps the size and restores the modification time. */
function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return `${stats?.ctimeMs} ${stats?.size} ${stats?.ino}`;
}

async function parse(path: string, stamp: string): Promise<TipFile> {
  const { tip, faults } = await readTipFile(path);
  return { path, stamp, tip, faults, terms: tip ? indexTerms(tip) : '', risk: tip && riskOf(tip) };
}
