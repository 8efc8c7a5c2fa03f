// Two copies of a tip that grew from a known one, as in git or since the last sync. An edit on one side simply stands.
import { compareText } from '../../text/collections';
import { countsFrom, joinTallies, talliesOf, tallyBy, type Counts } from '../../tips/tallies';
import { mergeEvidence, STATUSES, wordingHash } from '../../tips/tip';
import { clearlyBeats, unsettled } from './contradictions';
import { joinCopies } from './join';
import { canonical, NAME_LISTS, nameList, same, type TeamTip } from './teamTip';

const WORDS = ['content', 'trigger', 'steps', 'negative_example'] as const;

export interface ThreeWayOptions {
  /** The two sides may already hold each other's changes, so feedback with no name of its own is not added twice. */
  mayOverlap?: boolean;
}

function mergedCounts(base: TeamTip, sides: [TeamTip, TeamTip], id: string, { mayOverlap }: ThreeWayOptions): Counts {
  const [before, ours, theirs] = [talliesOf(base), talliesOf(sides[0]), talliesOf(sides[1])];
  const tallies = joinTallies([ours, theirs]);
  for (const [name, was] of before) {
    const [a = {}, b = {}] = [ours.get(name), theirs.get(name)];
    if (mayOverlap && !same(a, was) && !same(b, was)) continue;
    const sum = tallyBy((verdict) => (a[verdict] ?? 0) + (b[verdict] ?? 0) - (was[verdict] ?? 0));
    tallies.set(name, sum);
  }
  return countsFrom(tallies, id, sides);
}

/** What either side added, without what either took out. */
function mergedList<T>(lists: (T[] | undefined)[], keyOf: (item: T) => string): T[] {
  const [base, ours, theirs] = lists.map((list) => new Set(list?.map(keyOf))) as [
    Set<string>,
    Set<string>,
    Set<string>,
  ];
  const stays = (key: string): boolean => !base.has(key) || (ours.has(key) && theirs.has(key));
  return lists.slice(1).flatMap((list = []) => list.filter((item) => stays(keyOf(item))));
}

/** Every field as the side that changed it has it; as `first` has it, where both did. */
function fieldByField(base: TeamTip, first: TeamTip, second: TeamTip): TeamTip {
  const names = [...new Set([...Object.keys(first), ...Object.keys(second)])] as (keyof TeamTip)[];
  return Object.fromEntries(
    names.map((name) => [name, (same(first[name], base[name]) ? second : first)[name]]),
  ) as unknown as TeamTip;
}

export function mergeThreeWay(
  base: TeamTip | undefined,
  ours: TeamTip,
  theirs: TeamTip,
  options: ThreeWayOptions = {},
): TeamTip {
  if (!base) return same(ours, theirs) ? ours : joinCopies([ours, theirs].map(unsettled));
  if (same(theirs, base)) return ours;
  if (same(ours, base)) return theirs;
  // Sorted, so that it makes no difference which branch is merged into which.
  const sides = [ours, theirs].sort(
    (a, b) => compareText(b.updated ?? '', a.updated ?? '') || compareText(canonical(a), canonical(b)),
  ) as [TeamTip, TeamTip];
  if (clearlyBeats(sides[1], sides[0])) sides.reverse();
  const [first, second] = sides;
  const all = [base, first, second];
  const bothChanged = (name: keyof TeamTip): boolean =>
    !same(first[name], second[name]) && sides.every((side) => !same(side[name], base[name]));

  const merged = fieldByField(base, first, second);
  Object.assign(merged, mergedCounts(base, sides, merged.id, options));
  const lists = <Name extends keyof TeamTip>(name: Name): TeamTip[Name][] => all.map((tip) => tip[name]);
  merged.evidence = mergeEvidence(mergedList(lists('evidence'), canonical));
  if (bothChanged('tags')) merged.tags = nameList(mergedList(lists('tags'), String)) ?? [];
  for (const name of NAME_LISTS) merged[name] = nameList(mergedList(lists(name), String));
  if (bothChanged('other_wordings')) merged.other_wordings = mergedList(lists('other_wordings'), canonical);
  if (bothChanged('status')) {
    const stricter = STATUSES.indexOf(first.status) > STATUSES.indexOf(second.status) ? first : second;
    const { status, held_because, superseded_by, contradicts } = stricter;
    Object.assign(merged, { status, held_because, superseded_by, contradicts });
  }
  if (wordingHash(merged) !== wordingHash(base))
    merged.seen_wordings = nameList([...(merged.seen_wordings ?? []), wordingHash(base)]);
  if (!WORDS.some(bothChanged) || clearlyBeats(first, second)) return merged;

  const versions = sides.map((side): TeamTip => {
    const hashes = sides.map(wordingHash);
    const seen_wordings = nameList(merged.seen_wordings?.filter((hash) => !hashes.includes(hash)) ?? []);
    const { status, held_because, disputed } = bothChanged('status') || !merged.disputed ? merged : side;
    const words = Object.fromEntries(WORDS.map((name) => [name, side[name]]));
    return unsettled({ ...merged, ...words, status, held_because, disputed, seen_wordings });
  });
  return joinCopies(versions, { disputed: true });
}
