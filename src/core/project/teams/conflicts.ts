// What a merge could not settle, for a person to see side by side and choose.
import { uniqueBy } from '../../text/collections';
import { hashOf } from '../../text/hash';
import { Problem } from '../../text/problem';
import { changeTipFile } from '../../tips/files';
import { AXES, SPELLINGS, type Scope } from '../../tips/scope';
import { newTip } from '../../tips/tip';
import { changeStore, findTip, loadCatalog } from '../store/catalog';
import type { Project } from '../project';
import { isSafe, withOnly } from './join';
import { mergeIn } from './merge';
import { isArchived, readOwnStore, type StoredTip } from './stores';
import { hashOfWording, nameList, namesOf, wordingOf, wordingsOf, type TeamTip } from './teamTip';

export interface Conflict {
  /** Stays the same for as long as both sides do. */
  id: string;
  /** Two tips, or two wordings of one, which then share an id. */
  sides: [TeamTip, TeamTip];
}

export const CHOICES = ['left', 'right', 'both'] as const;
export type Choice = (typeof CHOICES)[number];

function conflictsIn(files: StoredTip[]): Conflict[] {
  const tips = files.filter(({ path, tip }) => !isArchived(path) && tip.status !== 'retired').map(({ tip }) => tip);
  const named = new Map(tips.flatMap((tip) => namesOf(tip).map((name) => [name, tip] as const)));
  const pairs = tips
    .filter(({ status }) => status === 'held')
    .flatMap((tip): Conflict['sides'][] => {
      if (tip.disputed) return (tip.other_wordings ?? []).filter(isSafe).map((other) => [tip, { ...tip, ...other }]);
      const opposites = (tip.contradicts ?? []).flatMap((id) => named.get(id) ?? []);
      return opposites.map((other) => (tip.id < other.id ? [tip, other] : [other, tip]));
    });
  const idOf = (sides: TeamTip[]): string =>
    hashOf(...sides.flatMap((side) => [side.id, hashOfWording(side)])).slice(0, 6);
  return uniqueBy(
    pairs.map((sides) => ({ id: idOf(sides), sides })),
    ({ id }) => id,
  );
}

export async function listConflicts(project: Project): Promise<Conflict[]> {
  await loadCatalog(project);
  return conflictsIn((await readOwnStore(project)).tips);
}

/** The tips that replace the conflict's own. */
function decided({ sides: [left, right] }: Conflict, choice: Choice, now: Date): TeamTip[] {
  const despite = (tip: TeamTip, other: TeamTip): TeamTip => ({
    ...tip,
    kept_despite: nameList([...(tip.kept_despite ?? []), other.id]),
  });
  if (left.id !== right.id) {
    if (choice === 'both') return [despite(left, right), despite(right, left)];
    return [{ ...(choice === 'left' ? right : left), status: 'retired' }];
  }
  const [kept, dropped] = choice === 'right' ? [right, left] : [left, right];
  const undecided = wordingsOf(left).filter(
    (wording) => isSafe(wording) && ![kept, dropped].some((side) => hashOfWording(side) === hashOfWording(wording)),
  );
  const chosen: TeamTip = {
    ...withOnly(left, { ...wordingOf(kept), updated: now.toISOString() }),
    ...(undecided.length && {
      other_wordings: undecided,
      disputed: true,
      status: 'held',
      held_because: left.held_because,
    }),
  };
  if (choice !== 'both') return [chosen];
  const fresh = newTip(right, { source: right.source, fingerprint: '', evidence: [] }, now);
  const split = { ...fresh, scope: right.scope, fingerprint: hashOf('id', fresh.id) };
  if (left.content === right.content)
    throw new Problem('Both sides say the same, and differ only in their details. Keep one, and edit its file.');
  return [despite(chosen, split), despite(split, chosen)];
}

/** A tip that is not kept is dismissed. The choice is in the files, so it holds for whoever merges them next. */
export async function resolveConflict(project: Project, id: string, choice: Choice): Promise<void> {
  await mergeIn(
    project,
    ({ tips }) => {
      const conflict = conflictsIn(tips).find((each) => each.id === id);
      if (!conflict)
        throw new Problem(`There is no conflict ${id}. It may have been settled, or a side may have changed.`);
      return decided(conflict, choice, new Date()).filter((tip) => {
        const files = tips.filter((file) => file.tip.id === tip.id);
        for (const file of files) file.tip = tip;
        return !files.length;
      });
    },
    { keepLocal: true },
  );
}

/** Limits a tip to some platforms or agents; with none, lifts the limit. A contradiction that this ends is settled. */
export async function scopeTip(project: Project, id: string, scope: Scope): Promise<TeamTip> {
  for (const axis of AXES) {
    const known = Object.keys(SPELLINGS[axis]);
    const unknown = scope[axis]?.find((name) => !known.includes(name));
    if (unknown !== undefined) throw new Problem(`The ${axis} are ${known.join(', ')}; found "${unknown}".`);
  }
  const limits = Object.entries(scope).filter(([, names]) => Array.isArray(names) && names.length);
  const changes: Partial<TeamTip> = {
    scope: limits.length ? Object.fromEntries(limits) : undefined,
    updated: new Date().toISOString(),
  };
  findTip(await loadCatalog(project), id);
  const tip: TeamTip = await changeStore(project, (catalog) => changeTipFile(findTip(catalog, id).path, () => changes));
  if (tip.contradicts) await mergeIn(project, () => [], { keepLocal: true });
  return tip;
}
