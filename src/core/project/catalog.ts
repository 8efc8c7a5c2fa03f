// The tips as this user has them: the files, with what the ledger knows laid over them.
import { basename, dirname, join } from 'node:path';
import { readLedger, type Ledger } from '../evidence/ledger';
import { groupBy } from '../text/collections';
import { Problem } from '../text/problem';
import { sumEffectiveness } from '../tips/effectiveness';
import { ensureFolder, removeLeftovers } from '../tips/files';
import { mergeEvidence, wordingHash, type Tip } from '../tips/tip';
import { copyLocal, localHasVanished, restoreLocal } from './localTips';
import { ledgerPath, type Project } from './project';
import { readTipFiles, type TipFile } from './snapshot';

export interface Listed {
  /** With its status, evidence and effectiveness as they stand for this user. */
  tip: Tip;
  path: string;
  /** In the part of the store that git tracks. */
  shared: boolean;
  terms: string;
  /** Changes with each write to the file. */
  stamp: string;
  /** Every file with this lesson, `path` first. */
  paths: string[];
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

type Usable = TipFile & { tip: Tip };

const isUsable = (file: TipFile): file is Usable => file.tip !== undefined;

export async function loadCatalog(project: Project): Promise<Catalog> {
  return localHasVanished(project) ? changeStore(project, (catalog) => catalog) : read(project);
}

/** Runs a change under the store's lock, on the tips as they are once it is held. */
export async function changeStore<T>(project: Project, change: (catalog: Catalog) => T | Promise<T>): Promise<T> {
  const { withLock } = await import('../system/lock');
  // Parsing a large store for the first time takes seconds, which others shouldn't spend waiting.
  await readTipFiles(project);
  ensureFolder(dirname(project.local));
  return withLock(join(dirname(project.local), '.lock'), async () => {
    restoreLocal(project);
    [project.store, project.local].forEach(removeLeftovers);
    const result = await change(await read(project));
    copyLocal(project);
    return result;
  });
}

async function read(project: Project): Promise<Catalog> {
  const files = await readTipFiles(project);
  const ledger = readLedger(ledgerPath(project));
  const faults = files.flatMap(({ path, faults }) => faults.map((fault) => ({ path, ...fault })));
  const usable: Usable[] = [];
  for (const [id, same] of groupBy(files.filter(isUsable), ({ tip }) => tip.id)) {
    // Of a file and a copy of it, the one named after the id is the original.
    const owner =
      (same.length > 1 && same.find(({ path }) => basename(path).startsWith(`${id}.`))) || (same[0] as Usable);
    usable.push(owner);
    for (const file of same) if (file.tip.content !== owner.tip.content) faults.push(sameId(file, owner));
  }
  const tips: Listed[] = [];
  const retired = new Set<string>();
  for (const [fingerprint, copies] of groupBy(usable, ({ tip }) => tip.fingerprint)) {
    const listed = combine(copies, ledger, project);
    if (listed.tip.status === 'retired') retired.add(fingerprint);
    else if (!ledger.lessons.get(fingerprint)?.dismissed) tips.push(listed);
  }
  return { tips, retired, faults, ledger };
}

function sameId({ path }: TipFile, owner: Usable): FileFault {
  return { path, line: 1, message: `"id" is also that of ${owner.path}; give each tip its own. This tip is skipped.` };
}

/** Shared files come first, so a shared copy speaks for the others. */
function combine(copies: Usable[], ledger: Ledger, project: Project): Listed {
  const [first] = copies as [Usable];
  const lesson = ledger.lessons.get(first.tip.fingerprint);
  let { tip } = first;
  if (copies.length > 1 || lesson?.evidence.length) {
    tip = {
      ...tip,
      evidence: mergeEvidence(...copies.map((copy) => copy.tip.evidence), lesson?.evidence ?? []),
      effectiveness: sumEffectiveness(copies.map((copy) => copy.tip.effectiveness)),
    };
  }
  // A file can come with a clone and say `active`, so a risky tip needs this user's own approval of these words.
  const risk = first.risk && !ledger.approved.has(wordingHash(tip)) ? first.risk : undefined;
  const { date = '', overruled } = lesson?.contradiction ?? {};
  const contradicted =
    date && !overruled && date >= (tip.evidence.at(-1)?.date ?? '')
      ? `what it warns of worked on ${date.slice(0, 10)}`
      : undefined;
  if (tip.status === 'active' && (risk ?? contradicted))
    tip = { ...tip, status: 'held', held_because: risk ?? contradicted };
  return {
    tip,
    path: first.path,
    shared: dirname(first.path) !== project.local,
    terms: first.terms,
    stamp: first.stamp,
    paths: copies.map(({ path }) => path),
  };
}

/** By its id, or by the end of its id where that is enough. */
export function findTip({ tips, faults }: Catalog, id: string): Listed {
  const exact = tips.find(({ tip }) => tip.id === id);
  const [found, ...others] = exact ? [exact] : tips.filter(({ tip }) => id.length >= 4 && tip.id.endsWith(id));
  if (others.length) throw new Problem(`Several tips have an id that ends in "${id}". Give more of it.`);
  if (found) return found;
  const broken = faults.find(({ path }) => path.includes(id));
  throw new Problem(broken ? `${broken.path}:${broken.line}: ${broken.message}` : `Tip not found: ${id}`);
}
