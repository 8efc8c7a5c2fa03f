import { compareText } from '../text/collections';
import { badgeOf, type Badge } from '../tips/effectiveness';
import type { Tip } from '../tips/tip';
import { relevantTo } from './relevance';

/** Reading `tip` may mean parsing it, so it is left until the summary has shown that it matters. */
export interface Indexed {
  summary: { terms: string; sessions: number; category: string };
  readonly tip: Tip;
}

export interface Query {
  task: string;
  /** What is on the screen: the open file's path, its problems. Each is matched by itself, and counts for less. */
  context?: string[];
}

export interface Ranked<T extends Indexed> {
  found: T;
  score: number;
  /** The terms that it shares with the query. */
  matched: string[];
}

/** Further down, neither a badge nor a priority could lift a tip to where anyone looks. */
const MAX_RANKED = 500;
const CONTEXT_WEIGHT = 0.6;
// These reorder tips that are about equally relevant. They never let an irrelevant one in.
const BY_BADGE: Record<Badge, number> = {
  proven: 1.15,
  promising: 1.06,
  untested: 1,
  stale: 1,
  doubtful: 0.9,
  unreliable: 0.65,
};
const BY_PRIORITY = new Map([
  ['critical', 1.08],
  ['high', 1.04],
  ['low', 0.96],
]);

/** The relevant tips, best first. */
export function rank<T extends Indexed>({ task, context = [] }: Query, tips: readonly T[], now: Date): Ranked<T>[] {
  const index = tips.map(({ summary }) => summary.terms);
  const found = new Map<number, { score: number; shared: string[] }>();
  for (const [i, text] of [task, ...context].entries()) {
    for (const { position, score, shared } of relevantTo(text, index)) {
      const before = found.get(position) ?? { score: 0, shared: [] };
      const added = score * (i ? CONTEXT_WEIGHT : 1) * (1 - before.score);
      found.set(position, { score: before.score + added, shared: [...before.shared, ...shared] });
    }
  }
  return [...found]
    .sort(([, a], [, b]) => b.score - a.score)
    .slice(0, MAX_RANKED)
    .map(([position, { score, shared }]) => {
      const found = tips[position] as T;
      const { tip } = found;
      return {
        found,
        matched: shared,
        score: score * BY_BADGE[badgeOf(tip, now)] * (BY_PRIORITY.get(tip.priority) ?? 1),
      };
    })
    .sort((a, b) => b.score - a.score || compareText(a.found.tip.id, b.found.tip.id));
}

/** A mistake made in this many sessions is a habit. */
export const HABIT_SESSIONS = 3;
const MAX_HABITS = 3;

/** Tasks speak of features and tips of tooling, so the mistakes that recur most apply to any task. */
export function habits(tips: readonly Indexed[], now: Date): Tip[] {
  return tips
    .filter(({ summary }) => summary.sessions >= HABIT_SESSIONS && summary.category !== 'optimization')
    .filter(({ tip }) => badgeOf(tip, now) !== 'unreliable')
    .sort((a, b) => b.summary.sessions - a.summary.sessions || compareText(a.tip.id, b.tip.id))
    .slice(0, MAX_HABITS)
    .map(({ tip }) => tip);
}
