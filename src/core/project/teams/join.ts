// Copies of one lesson become one tip. Every field is a union, a least or a greatest, and no wording is dropped that
// a later merge would need, so neither the order of merges nor their number makes a difference.
import { profileOf, wordLikeness } from '../../recall/likeness';
import { compareText, groupBy } from '../../text/collections';
import { FIELDS } from '../../tips/fields';
import { riskOf } from '../../tips/risk';
import { pooledCounts } from '../../tips/tallies';
import { mergeEvidence } from '../../tips/tip';
import { clash, sayOpposite } from './kinship';
import {
  canonical,
  hashOfWording,
  nameList,
  namesOf,
  NO_REASON,
  same,
  wordingsOf,
  type TeamTip,
  type Wording,
} from './teamTip';

/** More than a team has ways of saying one thing. Each pair of them is compared, so there must be a limit. */
const MAX_COMPARED = 20;
/** Two wordings of one id with less than this in common are two pieces of advice, and hiding either would lose it. */
const UNRELATED = 0.3;
const DISPUTED = 'two copies of it disagree; choose between them';

export const isSafe = (wording: Wording): boolean => wording.status === 'active' && !riskOf({ ...wording, tags: [] });

/** Greatest first by the parts of a key. The whole value breaks a tie, so the order given makes no difference. */
function ranked<T>(items: T[], keyOf: (item: T) => (string | number | boolean)[] = () => []): T[] {
  if (items.length < 2) return items;
  const keyed = items.map((item) => ({ item, key: [...keyOf(item), canonical(item).length, canonical(item)] }));
  const compare = (a: unknown[], b: unknown[]): number => {
    const at = a.findIndex((part, i) => part !== b[i]);
    return at < 0 ? 0 : (a[at] as string) < (b[at] as string) ? 1 : -1;
  };
  return keyed.sort((a, b) => compare(a.key, b.key)).map(({ item }) => item);
}

/** Best first, without those that some copy has replaced on purpose. */
function liveWordings(copies: TeamTip[]): Wording[] {
  const replaced = new Set(
    copies.flatMap((copy) => {
      const own = wordingsOf(copy).map(hashOfWording);
      return (copy.seen_wordings ?? []).filter((hash) => !own.includes(hash));
    }),
  );
  // Of the same words, a hold with no reason is a person's own, and one with a reason ends when somebody approves.
  const standing = ({ status, held_because }: Wording): number => (status === 'active' ? 1 : held_because ? 0 : 2);
  const all = [...groupBy(copies.flatMap(wordingsOf), hashOfWording).values()].flatMap((records) =>
    ranked(records, (record) => [record.updated ?? '', standing(record)]).slice(0, 1),
  );
  const live = all.filter((wording) => !replaced.has(hashOfWording(wording)));
  return ranked(live.length ? live : all, (wording) => [
    isSafe(wording),
    wording.steps.length > 0,
    wording.updated ?? '',
  ]);
}

function disagree(a: Wording, b: Wording): boolean {
  const [ofA, ofB] = [profileOf(a), profileOf(b)];
  return sayOpposite(ofA, ofB) || clash(a, b) || (wordLikeness(ofA, ofB) < UNRELATED && !(a.match && b.match));
}

function isDisputed(copies: TeamTip[], wordings: Wording[]): boolean {
  // Words that wait for review must not take a good tip out of use.
  const safe = wordings.length > 1 ? wordings.slice(0, MAX_COMPARED).filter(isSafe) : [];
  const hashes = safe.map(hashOfWording);
  const anyDisagree = (some: Wording[]): boolean => some.some((a, i) => some.slice(0, i).some((b) => disagree(a, b)));
  // A dispute that the words don't show came of an edit on both sides, and lasts while two of those wordings do.
  const stillOpen = (copy: TeamTip): boolean => {
    const own = wordingsOf(copy).slice(0, MAX_COMPARED).filter(isSafe);
    return !anyDisagree(own) && own.filter((wording) => hashes.includes(hashOfWording(wording))).length > 1;
  };
  return copies.some((copy) => copy.disputed && stillOpen(copy)) || anyDisagree(safe);
}

/** Approving a tip whose wording is in dispute chooses the wording that it leads with. */
function withChoiceMade(tip: TeamTip): TeamTip {
  return tip.disputed && tip.status === 'active' ? withOnly(tip, wordingsOf(tip)[0] as Wording) : tip;
}

/** The tip with one wording, which replaces the others in every copy that it meets. */
export function withOnly(tip: TeamTip, wording: Wording): TeamTip {
  const seen_wordings = nameList([...(tip.seen_wordings ?? []), ...wordingsOf(tip).map(hashOfWording)]);
  return { ...tip, ...wording, seen_wordings, other_wordings: undefined, disputed: undefined };
}

/** Fields of the user's own, and of later releases. */
function unknownFields(copies: TeamTip[]): object {
  const entries = copies.flatMap((copy) => Object.entries(copy)).filter(([name]) => !FIELDS.has(name));
  const present = entries.filter(([, value]) => value !== undefined);
  return Object.fromEntries([...groupBy(present, ([name]) => name).values()].map((some) => ranked(some)[0]!));
}

/** A copy that has given way to another of these. It still counts, since git can bring it a teammate's late feedback. */
function isAbsorbed({ status, superseded_by }: TeamTip, names: Set<string>): boolean {
  return status === 'superseded' && names.has(superseded_by ?? '');
}

export function joinCopies(given: TeamTip[], { disputed = false } = {}): TeamTip {
  const all = given.map(withChoiceMade);
  if (all.every((copy) => same(copy, all[0]))) return all[0] as TeamTip;
  const names = new Set(all.flatMap(namesOf));
  const standing = all.filter((copy) => !isAbsorbed(copy, names));
  const copies = standing.length ? standing : all;
  const [eldest] = ranked(copies, ({ fingerprint, source }) => [fingerprint, canonical(source)]).sort(
    (a, b) => compareText(a.created ?? '~', b.created ?? '~') || compareText(a.id, b.id),
  ) as [TeamTip];
  const { id, fingerprint, created, source } = eldest;
  const wordings = liveWordings(copies);
  const [first, ...others] = wordings as [Wording, ...Wording[]];
  const counts = pooledCounts(all, id);
  const updated = nameList([first.updated, counts.effectiveness.last_applied ?? undefined])?.at(-1);
  const ended = (['retired', 'superseded'] as const).find((end) => copies.some(({ status }) => status === end));
  const open =
    !ended && isDisputed(disputed ? [{ ...eldest, ...first, other_wordings: others, disputed }] : copies, wordings);
  const union = (field: 'tags' | 'seen_wordings' | 'kept_despite'): string[] =>
    copies.flatMap((copy) => copy[field] ?? []);
  return {
    id,
    ...unknownFields(copies),
    ...first,
    ...{ fingerprint, created, source, updated, ...counts },
    tags: nameList(union('tags')) ?? [],
    status: ended ?? (open ? 'held' : first.status),
    held_because: open ? DISPUTED : (first.held_because ?? (ended && first.status === 'held' ? NO_REASON : undefined)),
    superseded_by: ended === 'superseded' ? nameList(copies.map((copy) => copy.superseded_by))?.[0] : undefined,
    evidence: mergeEvidence(ranked(all.flatMap(({ evidence }) => evidence))),
    aliases: nameList([...names].filter((name) => name !== id && name !== fingerprint)),
    other_wordings: others.length ? others : undefined,
    seen_wordings: nameList([...union('seen_wordings'), ...copies.flatMap(wordingsOf).map(hashOfWording)]),
    worded: updated === counts.effectiveness.last_applied ? first.updated : undefined,
    disputed: open || undefined,
    contradicts: undefined,
    kept_despite: nameList(union('kept_despite')),
  };
}
