// What a merge would do to the store's files, and doing it.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { appendToLedger, type Ledger, type LedgerEvent } from '../../evidence/ledger';
import { ensurePrivateFolder, writeAtomically } from '../../system/files';
import { hashOf } from '../../text/hash';
import { VERDICTS } from '../../tips/effectiveness';
import {
  ARCHIVE,
  archiveTipFile,
  changeTipFile,
  createTipFile,
  MAX_FILE_BYTES,
  moveTipFile,
  readTipText,
  deriveTipFile,
} from '../../tips/files';
import { tallyOf } from '../../tips/tallies';
import type { FileFault } from '../store/catalog';
import { ledgerPath, type Project } from '../project';
import { reconcile } from './reconcile';
import { folderOf, isArchived, type StoredTip } from './stores';
import { canonical, changesBetween, namesOf, same, teamTip, type TeamTip } from './teamTip';

/** One lesson whose files change. */
export interface Step {
  tip: TeamTip;
  /** The file that becomes this tip, if the store has the lesson. */
  own?: StoredTip;
  /** The store's other files of this lesson, which go to the archive. */
  twins: StoredTip[];
  folder: string;
}

export interface Plan {
  steps: Step[];
  /** Every lesson as it will be. */
  tips: TeamTip[];
  /** Lessons of the other store that change nothing here. */
  known: number;
  faults: FileFault[];
}

export interface PlanOptions {
  /** Nothing of a local tip goes into a shared file. For a merge that no person previews. */
  keepLocal?: boolean;
}

/** YAML takes more room than JSON, and a file over the limit would be skipped by every reader. */
const MAX_TIP_BYTES = MAX_FILE_BYTES * 0.75;

type Copy = StoredTip | { tip: TeamTip };

/** The local files of a lesson that also has a shared one. */
function localTwinsIn({ store }: Project, copies: Copy[]): Copy[] {
  const files = copies.filter((copy) => 'path' in copy);
  const local = files.filter(({ path }) => folderOf(path) !== store);
  return local.length < files.length ? local : [];
}

export function planMerge(
  project: Project,
  ledger: Ledger,
  own: StoredTip[],
  incoming: TeamTip[],
  { keepLocal }: PlanOptions = {},
): Plan {
  const plan: Plan = { steps: [], tips: [], known: 0, faults: [] };
  const all: Copy[] = [...own, ...incoming.map((tip) => ({ tip }))];
  // Only the ledger says so. A shared tip is judged by its file, as it will be in every other clone.
  const isPast = (copy: Copy): boolean => {
    const verdict = ledger.lessons.get(copy.tip.fingerprint)?.supersession;
    return Boolean(verdict && !verdict.overruled) && 'path' in copy && folderOf(copy.path) !== project.store;
  };
  const lessons = reconcile(all, isPast);
  const apart = new Set(keepLocal ? lessons.flatMap(({ copies }) => localTwinsIn(project, copies)) : []);
  const together = all.filter((copy) => !apart.has(copy));
  for (const { tip, copies } of apart.size ? reconcile(together, isPast) : lessons) {
    const files = copies.filter((copy) => 'path' in copy);
    const arrives = files.length < copies.length;
    const step = stepFor(project, tip, files, arrives && !(keepLocal && files.length));
    const refused = !files.length && namesOf(tip).some((name) => ledger.lessons.get(name)?.dismissed);
    if (step && Buffer.byteLength(JSON.stringify(tip)) > MAX_TIP_BYTES) {
      const message = `${tip.id} would be over ${MAX_TIP_BYTES / 1024} KB. This tip is skipped.`;
      plan.faults.push({ path: step.own?.path ?? step.folder, line: 1, message });
    } else if (step && !refused) plan.steps.push(step);
    else if (arrives) plan.known++;
    if (!refused) plan.tips.push(tip);
  }
  return plan;
}

function stepFor(project: Project, tip: TeamTip, files: StoredTip[], arrives: boolean): Step | undefined {
  const isGone = ({ path, stored }: StoredTip): boolean => isArchived(path) && stored.status === 'superseded';
  const standing = files.filter((file) => !isGone(file));
  const isShared = ({ path }: StoredTip): boolean => folderOf(path) === project.store;
  const rank = (file: StoredTip): number =>
    4 * Number(isShared(file)) + 2 * Number(file.stored.id === tip.id) + Number(!isArchived(file.path));
  const [own, ...twins] = standing.toSorted((a, b) => rank(b) - rank(a));
  if (!own && tip.status === 'superseded' && files.length) return undefined;
  // A dismissal of a private tip stays private.
  const shared = !own || isShared(own) || (arrives && tip.status !== 'retired');
  const home = shared ? project.store : project.local;
  const staysPut = own?.stored.status === 'retired' && !isArchived(own.path);
  const folder = tip.status === 'retired' && !staysPut ? join(home, ARCHIVE) : home;

  const unchanged =
    own &&
    !twins.length &&
    !files.some(({ repair }) => repair) &&
    dirname(own.path) === folder &&
    same(teamTip(own.stored), tip);
  return unchanged ? undefined : { tip, own, twins, folder };
}

/** Differs if carrying the plan out would do anything else. */
export function digestOf({ steps }: Plan): string {
  return hashOf(steps.map(({ tip, own, folder }) => hashOf(canonical(tip), own?.path ?? '', folder)).join());
}

/** Needs the store's lock. Each survivor is written before its twins go, so a merge that is cut short can be run again. */
export async function applyPlan(project: Project, ledger: Ledger, { steps }: Plan, files: StoredTip[]): Promise<void> {
  for (const { path, repair } of files) {
    if (!repair) continue;
    await breathe();
    keepBeforeMerge(project, path, repair.marked);
    writeAtomically(path, repair.text);
  }
  for (const { tip, own, twins, folder } of steps) {
    // The lock is renewed by a timer.
    await breathe();
    if (!own) await createTipFile(folder, tip);
    else {
      keepBeforeMerge(project, own.path, readTipText(own.path));
      const renamed = own.stored.id !== tip.id;
      const changes = changesBetween(own.stored, tip);
      if (renamed) await deriveTipFile(own.path, folder, { ...changes, id: tip.id });
      else await changeTipFile(own.path, () => changes);
      if (!renamed && dirname(own.path) !== folder) moveTipFile(own.path, folder);
      // Git follows a file into the archive, and so brings there what a teammate has done to it meanwhile.
      const gone = renamed ? [own, ...twins] : twins;
      for (const { path } of gone) {
        const archived = isArchived(path) ? path : archiveTipFile(path);
        await changeTipFile(archived, () => ({ status: 'superseded', superseded_by: tip.id }));
      }
      const fingerprints = new Set([own, ...twins].map(({ stored }) => stored.fingerprint));
      appendToLedger(
        ledgerPath(project),
        [...fingerprints].flatMap((old) => carriedOver(ledger, old, tip)),
        new Date(),
      );
    }
  }
}

/** Each file that a merge rewrites is kept here as it was, under a name that its text gives. */
export function keepBeforeMerge({ state }: Project, path: string, text: string): void {
  const folder = join(state, 'before-merge');
  const target = join(folder, `${hashOf(text)}-${basename(path)}`);
  if (existsSync(target)) return;
  ensurePrivateFolder(folder);
  writeAtomically(target, text, { flush: false, mode: 0o600 });
}

/** What the ledger knows of a lesson is kept by its fingerprint, and must follow it to the survivor's. */
function carriedOver(ledger: Ledger, old: string, { fingerprint }: TeamTip): LedgerEvent[] {
  const lesson = old === fingerprint ? undefined : ledger.lessons.get(old);
  if (!lesson) return [];
  const reported = lesson.reported ? tallyOf(lesson.reported) : {};
  const at = lesson.reported?.last_applied ?? undefined;
  return [
    { type: 'strengthened', fingerprint, evidence: lesson.evidence },
    ...VERDICTS.flatMap((verdict) =>
      Array<LedgerEvent>(reported[verdict] ?? 0).fill({ type: 'reported', fingerprint, agent: '', verdict, at }),
    ),
  ];
}
