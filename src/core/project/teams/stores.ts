// A store as a merge sees it: what its files say, archive included, with nothing of the ledger laid over them.
import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { stampOf } from '../../system/files';
import { hashOf } from '../../text/hash';
import { Problem } from '../../text/problem';
import { ARCHIVE, listTipFiles, readTipFile } from '../../tips/files';
import { countsFrom, joinTallies, talliesOf, tallyBy, totalOf } from '../../tips/tallies';
import { wordingHash, type Tip } from '../../tips/tip';
import type { FileFault } from '../store/catalog';
import type { Project } from '../project';
import { real } from '../repository';
import { readTipFiles } from '../store/snapshot';
import { tipOf } from '../store/snapshotFile';
import { repairConflict, type Repair } from './repair';
import { nameList, namesOf, teamTip, type TeamTip } from './teamTip';

export interface StoredTip {
  /** As the merge should take it. */
  tip: TeamTip;
  /** As its file has it. */
  stored: Tip;
  path: string;
  /** The file holds conflict markers, and this is its mended text. */
  repair?: Repair;
}

export interface Store {
  tips: StoredTip[];
  faults: FileFault[];
}

export const isArchived = (path: string): boolean => basename(dirname(path)) === ARCHIVE;
/** The folder whose tip this is, archived or not. */
export const folderOf = (path: string): string => dirname(isArchived(path) ? dirname(path) : path);

async function read(project: Project, paths: string[], parsed = new Map<string, Tip>()): Promise<Store> {
  const store: Store = { tips: [], faults: [] };
  for (const path of paths) {
    let stored = parsed.get(path);
    let repair: Repair | undefined;
    if (!stored) {
      // The editor's worker has other calls to answer meanwhile.
      await breathe();
      const { tip, faults } = await readTipFile(path);
      repair = tip ? undefined : await repairConflict(path, project.machine);
      stored = tip ?? repair?.tip;
      if (!stored) store.faults.push(...faults.map((fault) => ({ path, ...fault })));
    }
    if (stored) store.tips.push({ tip: teamTip(stored), stored, path, repair });
  }
  return { ...store, tips: withConsolidationsNamed(store.tips) };
}

const filesIn = (folder: string): string[] => [folder, join(folder, ARCHIVE)].flatMap(listTipFiles);

/** Moves when any of the project's own tip files does. */
export function stampOfStore({ store, local }: Project): string {
  return hashOf(
    [store, local]
      .flatMap(filesIn)
      .map((path) => `${path} ${stampOf(path)}`)
      .join(),
  );
}

/** The project's shared and local tips. Personal ones take no part in a merge. */
export async function readOwnStore(project: Project): Promise<Store> {
  const files = (await readTipFiles(project, { save: false })).filter(({ summary }) => summary);
  const parsed = new Map(files.map((file) => [file.path, tipOf(file)]));
  return read(project, [project.store, project.local].flatMap(filesIn), parsed);
}

/** A folder of tips, a checkout that has one, or a single file. Its `local` folder is private unless it is named. */
export async function readOtherStore(project: Project, source: string): Promise<Store> {
  const path = real(source);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Problem(`${source}: no such file or folder.`);
  const candidates = stats.isFile() ? [[path]] : [join(path, '.tips'), path, join(path, 'tips')].map(filesIn);
  let faults: FileFault[] = [];
  for (const paths of candidates) {
    const store = await read(project, paths);
    if (store.tips.length) return store;
    if (!faults.length) faults = store.faults;
  }
  const [fault] = faults;
  if (fault) throw new Problem(`${source} holds no usable tip. ${fault.path}:${fault.line}: ${fault.message}`);
  const local = [join(path, '.tips', 'local'), join(path, 'local')].find((folder) => listTipFiles(folder).length);
  throw new Problem(`${source} holds no shared tips.${local ? ` To take its private ones, name ${local}.` : ''}`);
}

/**
 * `consolidate` adds the counts of the tips that it archives to the survivor's. Naming them there keeps a teammate's
 * copies of those tips from coming back, or from being counted again.
 */
function withConsolidationsNamed(tips: StoredTip[]): StoredTip[] {
  const isMergedAway = ({ tip, path }: StoredTip): boolean => isArchived(path) && tip.status === 'superseded';
  const named = new Map(
    tips
      .filter((each) => !isMergedAway(each))
      .flatMap((each) => namesOf(each.tip).map((name) => [name, each] as const)),
  );
  const successors = new Map(
    tips
      .filter((each) => isMergedAway(each) && each.tip.id !== each.tip.superseded_by)
      .map(({ tip }) => [tip.id, tip.superseded_by]),
  );
  const survivorOf = (start = ''): StoredTip | undefined => {
    const passed = new Set<string>();
    let id = start;
    while (!named.has(id) && !passed.has(id)) id = (passed.add(id), successors.get(id) ?? id);
    return named.get(id);
  };
  const isOldSelf = (each: StoredTip): boolean => isMergedAway(each) && each.tip.id === each.tip.superseded_by;
  for (const gone of tips.filter(isMergedAway)) {
    const survivor = survivorOf(gone.tip.superseded_by);
    if (survivor && (isOldSelf(gone) || !named.has(gone.tip.id)))
      survivor.tip = withNamed(survivor.tip, gone.tip, isOldSelf(gone));
  }
  return tips.filter((each) => !isOldSelf(each));
}

function withNamed(survivor: TeamTip, gone: TeamTip, isOldSelf: boolean): TeamTip {
  const seen_wordings = nameList([...(survivor.seen_wordings ?? []), wordingHash(gone)]);
  if (isOldSelf) return { ...survivor, seen_wordings };
  const own = talliesOf(survivor);
  const tallies = joinTallies([own, talliesOf(gone)]);
  const [before, after] = [totalOf(own), totalOf(tallies)];
  const rest = tallyBy(
    (verdict) => (own.get(survivor.id)?.[verdict] ?? 0) + (before[verdict] ?? 0) - (after[verdict] ?? 0),
  );
  const names = [...(survivor.aliases ?? []), ...namesOf(gone)].filter((name) => name !== survivor.fingerprint);
  return {
    ...survivor,
    ...countsFrom(tallies.set(survivor.id, rest), survivor.id, [survivor]),
    aliases: nameList(names),
    seen_wordings,
  };
}
