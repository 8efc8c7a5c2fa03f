// What one way of delivering changes against another, from randomised sessions.
import type { Effect } from '../tips/standing';
import type { Arm, Assignment } from './assignments';

/** One tip in one session, and what happened after it was first due. With no occasion, all are 0. */
export interface Unit extends Assignment {
  recurred: number;
  lostCalls: number;
  lostTokens: number;
}

export type Measure = 'recurred' | 'lostCalls' | 'lostTokens';

/** For an interval of 90%. */
const Z = 1.645;
/** With fewer, the interval itself can't be trusted. */
const ENOUGH = { perArm: 10, mistakes: 5 };
/** The chance that a tip with no effect is ever said to have one, in either direction. */
const FALSE_VERDICTS = 0.05;
/** The bound below is tightest at about this many sessions. */
const TUNED_AT = 300;

/**
 * A badge is looked at after every session, and a fixed bound would be crossed by chance sooner or later. This one, a
 * normal mixture confidence sequence (arXiv 2103.06476), holds over all the looks together.
 */
function boundAt(sessions: number): number {
  const information = (8 * sessions) / TUNED_AT;
  return Math.sqrt((1 + 1 / information) * Math.log((information + 1) / FALSE_VERDICTS ** 2));
}

/** Each unit stands for as many as the inverse of its chance. */
export function meanOf(units: Unit[], arm: Arm, measure: Measure): { mean: number; weight: number; count: number } {
  const own = units.filter((unit) => unit.arm === arm);
  const weight = own.reduce((sum, { chances }) => sum + 1 / chances[arm], 0);
  return {
    mean: own.reduce((sum, unit) => sum + unit[measure] / unit.chances[arm], 0) / weight,
    weight,
    count: own.length,
  };
}

/** Of `arm` against `other`: below 0, it spares mistakes. Undefined where there is not enough data yet. */
export function effectOf(units: Unit[], arm: Arm, other: Arm, measure: Measure): Effect | undefined {
  const compared = units.filter((unit) => unit.arm === arm || unit.arm === other);
  const mistakes = compared.filter(({ recurred }) => recurred);
  const [ours, theirs] = [meanOf(compared, arm, measure), meanOf(compared, other, measure)];
  if (Math.min(ours.count, theirs.count) < ENOUGH.perArm || mistakes.length < ENOUGH.mistakes) return undefined;
  // The tips of one session fare alike, so it is sessions that are independent.
  const bySession = new Map<string, number>();
  for (const unit of compared) {
    const [{ mean, weight }, sign] = unit.arm === arm ? [ours, 1] : [theirs, -1];
    const influence = (sign * (unit[measure] - mean)) / unit.chances[unit.arm] / weight;
    bySession.set(unit.session, (bySession.get(unit.session) ?? 0) + influence);
  }
  // An arm that happens to have had no mistake is not thereby known to have none: each is lent a typical one.
  const typical = mistakes.reduce((sum, unit) => sum + unit[measure] ** 2, 0) / mistakes.length;
  const lent = typical / ours.count ** 2 + typical / theirs.count ** 2;
  const error = Math.sqrt([...bySession.values()].reduce((sum, influence) => sum + influence ** 2, lent));
  const estimate = ours.mean - theirs.mean;
  const settled = Math.abs(estimate) > boundAt(bySession.size) * error;
  // A chance can't change by more than 1.
  const most = measure === 'recurred' ? 1 : Infinity;
  return {
    estimate,
    low: Math.max(-most, estimate - Z * error),
    high: Math.min(most, estimate + Z * error),
    sessions: bySession.size,
    verdict: settled ? (estimate < 0 ? 'benefit' : 'harm') : 'unclear',
  };
}
