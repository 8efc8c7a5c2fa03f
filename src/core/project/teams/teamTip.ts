// The fields that let copies of a tip be merged in any order. A release that doesn't know them keeps them as they are.
import { randomBytes } from 'node:crypto';
import { compareText } from '../../text/collections';
import { asArray, asObjects, asString, isObject, type JsonObject } from '../../text/json';
import { withVerdict, type Verdict } from '../../tips/effectiveness';
import { FieldError, tipFromFields } from '../../tips/fields';
import { scopeOf, type Scope } from '../../tips/scope';
import { countsFrom, talliesOf, type Tally } from '../../tips/tallies';
import { adviceOf, wordingHash, type Advice, type Tip } from '../../tips/tip';

/** One way in which a lesson has been put. */
export interface Wording extends Omit<Advice, 'tags'> {
  scope?: Scope;
  updated?: string;
  status: 'active' | 'held';
  held_because?: string;
}

export interface TeamTip extends Tip {
  tallies?: Record<string, Tally>;
  scope?: Scope;
  /** The ids and fingerprints of the tips that were merged into this one. */
  aliases?: string[];
  /** How other copies put it. They are never delivered. */
  other_wordings?: Wording[];
  /** The hash of every wording that it is known to have had. One that is no longer here was replaced on purpose. */
  seen_wordings?: string[];
  /** What `updated` was before feedback moved it. */
  worded?: string;
  /** A person must choose between its wordings. */
  disputed?: true;
  /** The tips on whose account a merge held or superseded it. */
  contradicts?: string[];
  /** The tips in spite of which a person has kept it. */
  kept_despite?: string[];
}

/** What marks a dismissed tip as one that was held with no reason given. */
export const NO_REASON = 'it awaits review';

export const NAME_LISTS = ['aliases', 'seen_wordings', 'contradicts', 'kept_despite'] as const;

/** Sorted and distinct. Undefined for none, which leaves the field out of the file. */
export function nameList(names: (string | undefined)[]): string[] | undefined {
  const list = [...new Set(names)].filter((name): name is string => Boolean(name)).sort();
  return list.length ? list : undefined;
}

/** The same text for the same value, whatever the order of its keys. */
export function canonical(value: unknown): string {
  const sorted = (_: string, each: unknown): unknown =>
    isObject(each) ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => compareText(a, b))) : each;
  return JSON.stringify(value, sorted) ?? '';
}

/** As JSON, and so unlike Node's own deep equality: a field that is undefined is one that is absent. */
export function same(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, i) => same(item, b[i]));
  if (!isObject(a) || !isObject(b)) return false;
  return (
    Object.keys(a).every((key) => same(a[key], b[key])) &&
    Object.keys(b).every((key) => Object.hasOwn(a, key) || b[key] === undefined)
  );
}

export const namesOf = ({ id, fingerprint, aliases = [] }: TeamTip): string[] => [id, fingerprint, ...aliases];
export const hashOfWording = (wording: Omit<Advice, 'tags'>): string => wordingHash({ ...wording, tags: [] });

/** When it last changed, other than by feedback. */
export function wordedAt({ updated, created, worded, effectiveness, seen_wordings }: TeamTip): string | undefined {
  if (updated && updated !== effectiveness.last_applied) return updated;
  // Once copies have been joined, `created` is the eldest's, and says nothing of these words.
  return seen_wordings ? worded : created;
}

/** The wording that a tip leads with. */
export function wordingOf(tip: TeamTip): Wording {
  const advice: Omit<Advice, 'tags'> & { tags?: string[] } = adviceOf(tip);
  delete advice.tags;
  const held = tip.status !== 'active' && !tip.disputed && (tip.status === 'held' || Boolean(tip.held_because));
  return {
    ...advice,
    scope: tip.scope,
    updated: wordedAt(tip),
    status: held ? 'held' : 'active',
    held_because: held && tip.held_because !== NO_REASON ? tip.held_because : undefined,
  };
}

export const wordingsOf = (tip: TeamTip): Wording[] => [wordingOf(tip), ...(tip.other_wordings ?? [])];

function wordingFrom(fields: JsonObject): Wording[] {
  try {
    return [wordingOf(teamTip(tipFromFields({ ...fields, id: '-', other_wordings: undefined }, () => undefined)))];
  } catch (error) {
    if (error instanceof FieldError) return [];
    throw error;
  }
}

/** Gives these fields their types, whatever a file held in them. */
export function teamTip(tip: Tip): TeamTip {
  const fields = tip as Tip & JsonObject;
  const others = asObjects(fields.other_wordings).flatMap(wordingFrom);
  const typed: TeamTip = {
    ...tip,
    scope: scopeOf(tip),
    other_wordings: others.length ? others : undefined,
    worded: asString(fields.worded) || undefined,
    disputed: fields.disputed === true || undefined,
  };
  for (const name of NAME_LISTS) if (name in fields) typed[name] = nameList(asArray(fields[name]).map(asString));
  return typed;
}

/** The fields to write to make one into the other. */
export function changesBetween(before: Tip, after: TeamTip): Partial<TeamTip> {
  const names = [...new Set([...Object.keys(before), ...Object.keys(after)])] as (keyof Tip)[];
  return Object.fromEntries(
    names.filter((name) => !same(before[name], after[name])).map((name) => [name, after[name]]),
  );
}

/** What one verdict changes in a tip's file. Its own name is how a merge tells it from a teammate's. */
export function feedbackOn(stored: Tip, verdict: Verdict, now: Date): Partial<TeamTip> {
  const tip = teamTip(stored);
  const tallies = talliesOf(tip).set(`v${randomBytes(5).toString('hex')}`, { [verdict]: 1 });
  const updated = now.toISOString();
  return {
    ...countsFrom(tallies, tip.id, [{ effectiveness: withVerdict(tip.effectiveness, verdict, now) }]),
    updated,
    worded: wordedAt(tip),
    seen_wordings: nameList([...(tip.seen_wordings ?? []), wordingHash(tip)]),
  };
}
