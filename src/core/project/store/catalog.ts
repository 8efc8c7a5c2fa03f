// The tips as this user has them: the files, with what the ledger knows laid over them.
import { basename, dirname, join, sep } from 'node:path';
import { readLedger, type Ledger, type Lesson } from '../../evidence/ledger';
import { asArray } from '../../text/json';
import { Problem } from '../../text/problem';
import { sumEffectiveness } from '../../tips/effectiveness';
import { ensureFolder, removeLeftovers } from '../../tips/files';
import type { Observed } from '../../tips/standing';
import { pooledCounts } from '../../tips/tallies';
import { guardHash, mergeEvidence, sessionCount, wordingHash, type Tip } from '../../tips/tip';
import { readObserved } from '../effect/observed';
import { copyLocal, localHasVanished, restoreLocal } from './localTips';
import { ledgerPath, type Project } from '../project';
import { readTipFiles } from './snapshot';
import { tipOf, type Summary, type TipFile } from './snapshotFile';
import { finishRewrites, isUnfinished } from './unfinished';

type Usable = TipFile & { summary: Summary };

/** One lesson, with its status, evidence and effectiveness as they stand for this user. */
export class Listed {
  /** Enough to filter and rank by, without parsing the tip. */
  summary: Summary;
  private overlaid?: Tip;

  constructor(
    /** Every file with this lesson. Shared ones come first, and the first speaks for the others. */
    readonly files: [Usable, ...Usable[]],
    /** In the part of the store that git tracks. */
    readonly shared: boolean,
    /** In the user's own store, which only the user changes. */
    readonly personal = false,
  ) {
    this.summary = files[0].summary;
  }

  get tip(): Tip {
    return this.overlaid ?? tipOf(this.files[0]);
  }

  /** The tip with only the counts that belong in a file. */
  get filed(): Tip {
    const { standing, ...tip } = this.tip;
    return { ...tip, effectiveness: standing?.people ?? tip.effectiveness };
  }

  get path(): string {
    return this.files[0].path;
  }

  overlay(changes: Partial<Tip>): void {
    this.overlaid = { ...this.tip, ...changes };
    this.summary = { ...this.summary, status: this.tip.status, sessions: sessionCount(this.tip.evidence) };
  }
}

export interface FileFault {
  path: string;
  line: number;
  message: string;
}

export interface Catalog {
  /** All but the retired and the dismissed. */
  tips: Listed[];
  /** Lessons whose files say `retired`. */
  retired: Set<string>;
  faults: FileFault[];
  ledger: Ledger;
}

export async function loadCatalog(project: Project): Promise<Catalog> {
  if (localHasVanished(project) || isUnfinished(project)) await changeStore(project, () => undefined);
  return catalogOf(project, await readTipFiles(project));
}

/** Runs a change under the store's lock, on the tips as they are once it is held. */
export async function changeStore<T>(project: Project, change: (catalog: Catalog) => T | Promise<T>): Promise<T> {
  const { withLock } = await import('../../system/lock');
  ensureFolder(dirname(project.local));
  return withLock(join(dirname(project.local), '.lock'), async (contended) => {
    restoreLocal(project);
    finishRewrites(project);
    // Only a writer that was killed leaves anything behind, and it leaves its lock too.
    if (contended) [project.store, project.local].forEach(removeLeftovers);
    const result = await change(catalogOf(project, await readTipFiles(project, { save: false })));
    copyLocal(project);
    return result;
  });
}

function catalogOf(project: Project, files: TipFile[]): Catalog {
  const ledger = readLedger(ledgerPath(project));
  const observed = readObserved(project.state);
  const faults: FileFault[] = [];
  const [personalPrefix, localPrefix] = [project.personal + sep, project.local + sep];
  const lessons = new Map<string, Listed>();
  for (const file of withDistinctIds(files, faults)) {
    const listed = lessons.get(file.summary.fingerprint);
    const personal = file.path.startsWith(personalPrefix);
    if (listed) listed.files.push(file);
    else
      lessons.set(
        file.summary.fingerprint,
        new Listed([file], !personal && !file.path.startsWith(localPrefix), personal),
      );
  }
  const catalog: Catalog = { tips: [], retired: new Set(), faults, ledger };
  lessons.forEach((listed, fingerprint) => {
    const { status } = listed.summary;
    if (status === 'retired') catalog.retired.add(fingerprint);
    else if (!ledger.lessons.get(fingerprint)?.dismissed)
      catalog.tips.push(withLedger(listed, ledger, lessons, observed.get(fingerprint)));
  });
  return catalog;
}

function withDistinctIds(files: TipFile[], faults: FileFault[]): Iterable<Usable> {
  const byId = new Map<string, Usable>();
  for (const file of files) {
    if (file.faults.length) faults.push(...file.faults.map((fault) => ({ path: file.path, ...fault })));
    if (!file.summary) continue;
    const { id } = file.summary;
    const earlier = byId.get(id);
    if (!earlier) {
      byId.set(id, file as Usable);
      continue;
    }
    // Of a file and a copy of it, the one named after the id is the original.
    const named = (each: TipFile): boolean => basename(each.path).startsWith(`${id}.`);
    const [owner, copy] = named(file) && !named(earlier) ? [file, earlier] : [earlier, file];
    byId.set(id, owner as Usable);
    if (tipOf(copy).content !== tipOf(owner).content) {
      faults.push({
        path: copy.path,
        line: 1,
        message: `"id" is also that of ${owner.path}; give each tip its own. This tip is skipped.`,
      });
    }
  }
  return byId.values();
}

function withStanding({ effectiveness: people }: Tip, lesson?: Lesson, observed?: Observed): Partial<Tip> {
  const { worked = 0, wrong = 0, last = null } = observed ?? {};
  const seen = { applied_count: worked + wrong, success_count: worked, last_applied: last };
  return {
    effectiveness: sumEffectiveness([people, seen, ...(lesson?.reported ? [lesson.reported] : [])]),
    standing: { people, agents: lesson?.reported, observed, approved: lesson?.approved },
  };
}

function withLedger(listed: Listed, ledger: Ledger, all: Map<string, Listed>, observed?: Observed): Listed {
  const { fingerprint, risk, status } = listed.summary;
  const lesson = ledger.lessons.get(fingerprint);
  if (listed.files.length > 1 || lesson?.evidence.length) {
    const copies = listed.files.map(tipOf);
    listed.overlay({
      evidence: mergeEvidence(...copies.map(({ evidence }) => evidence), lesson?.evidence ?? []),
      effectiveness: pooledCounts(copies).effectiveness,
    });
  }
  if (lesson?.reported ?? lesson?.approved ?? observed) listed.overlay(withStanding(listed.tip, lesson, observed));
  if (listed.summary.guard && !ledger.approved.has(guardHash(listed.tip))) listed.overlay({ guard: false });
  const turn = lesson?.supersession;
  if (turn && !turn.overruled && status !== 'superseded') {
    // Whoever wrote a tip after the turn may know more than the sessions show.
    const isNewer = !listed.tip.evidence.length && (listed.tip.created ?? '') > turn.date;
    const superseded_by = all.get(turn.by)?.summary.id;
    listed.overlay(
      isNewer
        ? { status: 'held', held_because: turn.because }
        : { status: 'superseded', superseded_by, held_because: turn.because },
    );
    return listed;
  }
  if (status !== 'active') return listed;
  const contradiction = lesson?.contradiction;
  // A file can come with a clone and say `active`, so a risky tip needs this user's own approval of these words.
  if (risk && !ledger.approved.has(wordingHash(listed.tip))) {
    listed.overlay({ status: 'held', held_because: risk });
  } else if (
    contradiction &&
    !contradiction.overruled &&
    contradiction.date >= (listed.tip.evidence.at(-1)?.date ?? '')
  ) {
    listed.overlay({ status: 'held', held_because: `what it warns of worked on ${contradiction.date.slice(0, 10)}` });
  }
  return listed;
}

/** By its id, or by the end of its id where that is enough. */
export function findTip({ tips, faults }: Catalog, id: string): Listed {
  const exact = tips.find(({ files }) => files.some(({ summary }) => summary.id === id));
  const [found, ...others] = exact ? [exact] : tips.filter(({ summary }) => id.length >= 4 && summary.id.endsWith(id));
  if (others.length) throw new Problem(`Several tips have an id that ends in "${id}". Give more of it.`);
  const merged = found ?? tips.find(({ tip }) => 'aliases' in tip && asArray(tip.aliases).includes(id));
  if (merged) return merged;
  const broken = faults.find(({ path }) => path.includes(id));
  throw new Problem(broken ? `${broken.path}:${broken.line}: ${broken.message}` : `Tip not found: ${id}`);
}
