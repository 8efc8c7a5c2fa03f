// What an agent is told before it knows its task: the mistakes most likely to be made again.
import { compareText, uniqueBy } from '../text/collections';
import { badgeOf } from '../tips/effectiveness';
import type { Tip } from '../tips/tip';
import { rootSessionId } from '../transcripts/session';

/** A session with the mistake counts half after this long. Time is the history's own, so a pause costs nothing. */
const HALF_LIFE_MS = 30 * 24 * 60 * 60 * 1000;
/** A tip that its author marked critical ranks as a mistake of this many recent sessions. */
const CRITICAL_SESSIONS = 3;
/** A tip that has failed more often than not sinks. */
const DOUBTFUL = 0.25;

/** Likeliest first. */
export function likelyToRecur(tips: Tip[], now: Date): Tip[] {
  const candidates = tips.filter(
    (tip) =>
      (tip.priority === 'critical' || (tip.evidence.length > 0 && tip.category !== 'optimization')) &&
      badgeOf(tip, now) !== 'unreliable',
  );
  const dated = candidates.map((tip) => ({
    tip,
    times: uniqueBy(tip.evidence.toReversed(), ({ session }) => rootSessionId(session)).map(
      ({ date }) => Date.parse(date) || 0,
    ),
  }));
  const latest = dated.reduce((time, { times }) => Math.max(time, ...times), 0);
  const weightOf = (tip: Tip, times: number[]): number =>
    (badgeOf(tip, now) === 'doubtful' ? DOUBTFUL : 1) *
    times.reduce(
      (sum, time) => sum + 0.5 ** ((latest - time) / HALF_LIFE_MS),
      tip.priority === 'critical' ? CRITICAL_SESSIONS : 0,
    );
  return dated
    .map(({ tip, times }) => ({ tip, weight: weightOf(tip, times) }))
    .sort((a, b) => b.weight - a.weight || compareText(a.tip.fingerprint, b.tip.fingerprint))
    .map(({ tip }) => tip);
}
