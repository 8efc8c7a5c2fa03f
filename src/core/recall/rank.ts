import { compareText } from '../text/collections';
import { confidenceOf } from '../tips/confidence';
import { badgeOf, type Badge } from '../tips/effectiveness';
import type { Tip } from '../tips/tip';
import { passagesOf, type Passage } from './pages';
import { relevantTo, type Relevance } from './relevance';
import { firstTellings } from './repeats';
import { subtasksOfTask } from './subtasks';

/** Reading `tip` may mean parsing it, so it is left until the summary has shown that it matters. */
export interface Indexed {
  summary: { terms: string; sessions: number; category: string; subtask?: string; ownSubtask?: boolean };
  readonly tip: Tip;
}

export interface Query {
  task: string;
  /** What is on the screen: the open file's path, its problems. Each is matched by itself, and counts for less. */
  context?: string[];
}

export type Reason =
  | { kind: 'task' | 'context'; text: string; terms: string[] }
  | { kind: 'subtask'; subtask: string }
  | { kind: 'habit'; sessions: number }
  | { kind: 'model' };

export interface Ranked<T extends Indexed> {
  found: T;
  score: number;
  reasons: Reason[];
}

/** Says which tips are about a text. */
export type Judge = (text: string, index: readonly string[]) => Relevance[];

/** Further down, neither a badge nor a priority could lift a tip to where anyone looks. */
const MAX_RANKED = 200;
/** Puts a strong tip's repeats behind a weak tip that says something else. */
const REPEAT_WEIGHT = 0.6;
const CONTEXT_WEIGHT = 0.6;
/** Below any tip that shares words or meaning with the task. */
const SUBTASK_SCORE = 0.35;
const TIPS_PER_SUBTASK = 2;
// These reorder tips that are about equally relevant. They never let an irrelevant one in.
const BY_BADGE: Record<Badge, number> = {
  proven: 1.15,
  promising: 1.06,
  untested: 1,
  stale: 1,
  doubtful: 0.9,
  unreliable: 0.65,
};
const BY_CONFIDENCE = 0.15;
const BY_PRIORITY = new Map([
  ['critical', 1.08],
  ['high', 1.04],
  ['low', 0.96],
]);

/** Every text that `rank` will ask its judge about. */
export function textsOf({ task, context = [] }: Query): string[] {
  return [...passagesOf(task).flatMap(({ text, byWords }) => (byWords ? [] : text)), ...context].filter((text) =>
    text.trim(),
  );
}

/** The relevant tips, best first, except that each part of the task has its best tip among the first. */
export function rank<T extends Indexed>(
  { task, context = [] }: Query,
  tips: readonly T[],
  now: Date,
  judge: Judge = relevantTo,
): Ranked<T>[] {
  const index = tips.map(({ summary }) => summary.terms);
  const found = new Map<T, Ranked<T>>();
  const entryOf = (tip: T): Ranked<T> =>
    found.get(tip) ?? found.set(tip, { found: tip, score: 0, reasons: [] }).get(tip)!;
  const consider = ({ text, bar, byWords }: Passage, kind: 'task' | 'context'): Ranked<T> | undefined => {
    const relevant = text.trim() ? (byWords ? relevantTo : judge)(text, index) : [];
    const scored = bestOf(above(bar, relevant), tips, now).map(({ position, score, shared }) => {
      const entry = entryOf(tips[position] as T);
      entry.score =
        kind === 'task'
          ? Math.max(entry.score, score)
          : entry.score + CONTEXT_WEIGHT * score * Math.max(0, 1 - entry.score);
      if (!entry.reasons.some((reason) => reason.kind === kind)) entry.reasons.push({ kind, text, terms: shared });
      return entry;
    });
    return scored[0];
  };

  const passages = passagesOf(task);
  const leaders = new Set<Ranked<T> | undefined>();
  for (const passage of passages) {
    const best = consider(passage, 'task');
    if (passage.isPart) leaders.add(best);
  }
  for (const text of context) consider({ text, bar: 1 }, 'context');
  const said = passages.flatMap(({ text, bar }) => (bar === 1 ? text : []));
  for (const subtask of new Set(said.flatMap(subtasksOfTask))) {
    // Only what was learnt here, or filed there on purpose: a store of general advice has too much on each subtask.
    const cluster = tips.filter(
      ({ summary }) => summary.subtask === subtask && (summary.sessions > 0 || summary.ownSubtask),
    );
    for (const tip of cluster.sort((a, b) => b.summary.sessions - a.summary.sessions).slice(0, TIPS_PER_SUBTASK)) {
      const entry = entryOf(tip);
      entry.score = Math.max(entry.score, SUBTASK_SCORE * standingOf(tip.tip, now));
      entry.reasons.push({ kind: 'subtask', subtask });
    }
  }
  return [...found.values()].sort(
    (a, b) =>
      Number(leaders.has(b)) - Number(leaders.has(a)) ||
      b.score - a.score ||
      compareText(a.found.tip.id, b.found.tip.id),
  );
}

/** Those that are `bar` times as strong as is usually needed, scored as if that were the usual. */
function above(bar: number, relevant: Relevance[]): Relevance[] {
  if (bar === 1) return relevant;
  return relevant.flatMap((each) => {
    const strength = each.score / (1 - each.score) / bar;
    return strength < 1 ? [] : { ...each, score: strength / (strength + 1) };
  });
}

/** Best first, with each tip's standing counted. Of tips that repeat each other, all but the best are marked down. */
function bestOf(relevant: Relevance[], tips: readonly Indexed[], now: Date): Relevance[] {
  const byScore = (a: Relevance, b: Relevance): number => b.score - a.score;
  const firsts = firstTellings(relevant.sort(byScore).map(({ position }) => tips[position]!.summary.terms));
  const candidates = relevant.flatMap((each, place) =>
    place < MAX_RANKED || firsts[place] === place
      ? { ...each, first: firsts[place] ?? place, score: each.score * standingOf(tips[each.position]!.tip, now) }
      : [],
  );
  candidates.sort(byScore);
  // Where all say one thing they crowd nothing out, and a tie among them stays one for a model to break.
  if (candidates.every(({ first }) => first === 0)) return candidates;
  const told = new Set<number>();
  for (const candidate of candidates) {
    if (told.has(candidate.first)) candidate.score *= REPEAT_WEIGHT;
    told.add(candidate.first);
  }
  return candidates.sort(byScore);
}

function standingOf(tip: Tip, now: Date): number {
  return (
    BY_BADGE[badgeOf(tip, now)] *
    (BY_PRIORITY.get(tip.priority) ?? 1) *
    (1 + BY_CONFIDENCE * (confidenceOf(tip, now).score - 0.5))
  );
}

/** A mistake made in this many sessions is a habit. */
export const HABIT_SESSIONS = 3;

/** Tasks speak of features and tips of tooling, so the mistakes that recur most apply to any task. Commonest first. */
export function habits<T extends Indexed>(tips: readonly T[], now: Date): Ranked<T>[] {
  return tips
    .filter(({ summary }) => summary.sessions >= HABIT_SESSIONS && summary.category !== 'optimization')
    .filter(({ tip }) => badgeOf(tip, now) !== 'unreliable')
    .sort((a, b) => b.summary.sessions - a.summary.sessions || compareText(a.tip.id, b.tip.id))
    .map((found) => ({ found, score: 0, reasons: [{ kind: 'habit', sessions: found.summary.sessions }] }));
}
