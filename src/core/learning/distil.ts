// Sightings from all sessions become the few lessons that last.
import { HABIT_SESSIONS } from '../recall/rank';
import { commonestFirst, compareText, groupBy, uniqueBy } from '../text/collections';
import { hashOf } from '../text/hash';
import { redact } from '../text/redact';
import { adviceOf, mergeEvidence, sessionCount, type Advice, type Draft, type Evidence } from '../tips/tip';
import type { Sighting } from './observe';
import { RULES } from './rules';

/** A tip that is not yet stored. */
export interface Candidate {
  fingerprint: string;
  advice: Advice;
  evidence: Evidence[];
  /** The rule that found it, if one did. */
  rule?: string;
  /** The fingerprints of the lessons that it stands in for. */
  replaces?: string[];
  /** Why it must wait for a person. */
  hold?: string;
  /** The way of calling that it says fails: see `formsOf`. */
  form?: string;
  /** When the mistake was last seen to work, if that is after it last failed. */
  workedSince?: string;
  /** Its words are a model's or an author's, so the same lesson may be in the store in other words. */
  freelyWorded?: boolean;
}

/** With this many different fixes and no clear favourite, none of them is the fix. */
const TOO_MANY_FIXES = 3;

export function distil(sightings: Sighting[], worked: Record<string, string>): Candidate[] {
  const sorted = sightings.toSorted(
    (a, b) => compareText(a.order, b.order) || compareText(a.evidence.session, b.evidence.session),
  );
  // A failure with no fix and the same failure with one are the same lesson.
  const lessons = groupBy(sorted, ({ rule, lesson }) => `${rule === 'tool-suggestion' ? 'repair' : rule} ${lesson}`);
  return [...lessons].flatMap(([key, group]) => candidateFrom(key, group, worked) ?? []);
}

function candidateFrom(key: string, all: Sighting[], worked: Record<string, string>): Candidate | undefined {
  // A resumed session repeats its parent's calls. They belong to whichever had them first.
  const owner = new Map(uniqueBy(all, ({ evidence }) => evidence.id).map(({ evidence }) => [evidence.id, evidence]));
  const group = all.filter(({ evidence }) => owner.get(evidence.id)?.session === evidence.session);
  const sessions = (some: Sighting[]): number => sessionCount(some.map(({ evidence }) => evidence));
  const byFix = groupBy(group, ({ fix }) => fix);
  const support = new Map([...byFix].map(([fix, some]) => [fix, sessions(fix === undefined ? group : some)]));
  const fixes = commonestFirst(
    group.filter(({ fix }) => fix !== undefined),
    ({ fix }) => fix,
  );
  const scattered = fixes.length >= TOO_MANY_FIXES && 2 * (fixes[0]?.length ?? 0) <= fixes.flat().length;
  const proven = group.filter(({ fix, needs }) => (support.get(fix) ?? 0) >= needs);
  const best = bestOf(proven, support);
  const rule = best && RULES.get(best.rule);
  if (!best || !rule || (scattered && rule.guessesFix)) return undefined;

  const alike = group.filter((sighting) => sighting.rule === best.rule).map(({ facts }) => facts);
  const draft = rule.write(best.facts, alike);
  const lastWorked = best.form !== undefined && Object.hasOwn(worked, best.form) ? worked[best.form] : undefined;
  return {
    fingerprint: hashOf(key),
    advice: redacted({
      priority: sessions(group) >= HABIT_SESSIONS && draft.category !== 'optimization' ? 'high' : 'medium',
      ...draft,
    }),
    evidence: mergeEvidence([...owner.values()]),
    rule: best.rule,
    hold: best.hold,
    form: best.form,
    freelyWorded: best.rule === 'stated-lesson' || best.rule === 'stated-fix',
    workedSince: lastWorked && lastWorked > (group.at(-1)?.order ?? '') ? lastWorked.split('#')[0] : undefined,
  };
}

/** One that needs no review, then the best supported fix, then the fullest facts, then the commonest wording. */
function bestOf(sightings: Sighting[], support: Map<string | undefined, number>): Sighting | undefined {
  const rank = ({ hold, fix, facts }: Sighting): number[] => [
    Number(!hold),
    fix === undefined ? 0 : (support.get(fix) ?? 0),
    Object.values(facts).filter(Boolean).length,
  ];
  const compare = (a: Sighting, b: Sighting): number =>
    rank(b)
      .map((value, i) => value - (rank(a)[i] ?? 0))
      .find(Boolean) ?? 0;
  return commonestFirst(sightings, ({ facts }) => JSON.stringify(facts))
    .map(([first]) => first)
    .sort(compare)[0];
}

/** Parts that were harmless alone can spell a secret once joined, and drafts also come from people and models. */
export function redacted(draft: Draft): Advice {
  return JSON.parse(JSON.stringify(adviceOf(draft)), (_, value: unknown) =>
    typeof value === 'string' ? redact(value) : value,
  ) as Advice;
}
