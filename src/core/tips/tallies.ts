// Feedback in named parts, so that two copies of a tip can be added up without counting what they share twice.
import { asObject } from '../text/json';
import { sumEffectiveness, VERDICTS, type Verdict } from './effectiveness';
import type { Effectiveness, Tip } from './tip';

export type Tally = Partial<Record<Verdict, number>>;
/** Each verdict has a random name of its own. What was counted with no name goes under the tip's id. */
export type Tallies = Map<string, Tally>;

export type Counted = Pick<Tip, 'id' | 'effectiveness'> & { tallies?: unknown };

/** Leaves out what is not above zero. */
export function tallyBy(count: (verdict: Verdict) => number): Tally {
  return Object.fromEntries(VERDICTS.map((verdict) => [verdict, count(verdict)] as const).filter(([, n]) => n > 0));
}

export function tallyOf({ applied_count, success_count, irrelevant_count = 0 }: Effectiveness): Tally {
  const failure = applied_count - success_count - irrelevant_count;
  return tallyBy((verdict) => ({ success: success_count, failure, irrelevant: irrelevant_count })[verdict]);
}

export function totalOf(tallies: Tallies): Tally {
  return tallyBy((verdict) => [...tallies.values()].reduce((sum, tally) => sum + (tally[verdict] ?? 0), 0));
}

/** The parts that the file names, which a hand edit or an older release may have left out of step with its totals. */
export function namedTallies({ tallies }: Counted): Tallies {
  const whole = (value: unknown): number => (Number.isSafeInteger(value) ? (value as number) : 0);
  return new Map(
    Object.entries(asObject(tallies)).map(([name, tally]) => [name, tallyBy((each) => whole(asObject(tally)[each]))]),
  );
}

/** Parts that add up to the tip's totals, which are the truth. Any surplus goes under `owner`. */
export function talliesOf(tip: Counted, owner = tip.id): Tallies {
  const [parts, total] = [namedTallies(tip), tallyOf(tip.effectiveness)];
  const named = totalOf(parts);
  const surplus = (verdict: Verdict): number => (total[verdict] ?? 0) - (named[verdict] ?? 0);
  const own = (verdict: Verdict): number => (parts.get(owner)?.[verdict] ?? 0) + surplus(verdict);
  return VERDICTS.some((verdict) => own(verdict) < 0) ? new Map([[tip.id, total]]) : parts.set(owner, tallyBy(own));
}

/** A part only ever grows, so the larger count is the later one. */
export function joinTallies(all: Tallies[]): Tallies {
  const joined: Tallies = new Map();
  for (const [name, tally] of all.flatMap((tallies) => [...tallies])) {
    const larger = (verdict: Verdict): number => Math.max(tally[verdict] ?? 0, joined.get(name)?.[verdict] ?? 0);
    joined.set(name, tallyBy(larger));
  }
  return joined;
}

export interface Counts {
  effectiveness: Effectiveness;
  tallies: Record<string, Tally> | undefined;
}

/** The two fields of a file for these parts. `copies` give the date of the last use. */
export function countsFrom(tallies: Tallies, id: string, copies: Pick<Tip, 'effectiveness'>[]): Counts {
  const { success = 0, failure = 0, irrelevant = 0 } = totalOf(tallies);
  const names = [...tallies].flatMap(([name, tally]) => (Object.keys(tally).length ? name : [])).sort();
  return {
    effectiveness: {
      applied_count: success + failure + irrelevant,
      success_count: success,
      ...(irrelevant ? { irrelevant_count: irrelevant } : {}),
      last_applied: sumEffectiveness(copies.map(({ effectiveness }) => effectiveness)).last_applied,
    },
    tallies: names.some((name) => name !== id)
      ? Object.fromEntries(names.map((name) => [name, tallies.get(name) ?? {}]))
      : undefined,
  };
}

/** All the feedback on these copies of one lesson, for a file with the first one's id. */
export function pooledCounts(copies: Counted[], id = copies[0]?.id ?? ''): Counts {
  return countsFrom(joinTallies(copies.map((copy) => talliesOf(copy))), id, copies);
}
