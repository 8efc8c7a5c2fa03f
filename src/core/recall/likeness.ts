// Whether two tips say the same, or the opposite.
import { contentKey, type Advice } from '../tips/tip';
import { specificity, termsOf } from './terms';

export interface Profile {
  key: string;
  weights: Map<string, number>;
  length: number;
  negative: boolean;
  /** Flags, paths, numbers and commands. One differing character there makes another lesson. */
  particulars: string[];
}

const NEGATION = /\b(?:never|not|no|avoid|cannot|nicht|nunca|jamais)\b|n't\b|(?:^|\s)не\s|不要|禁止/gi;
const POLAR_WORDS = new Set(termsOf('always never avoid'));

export function profileOf({ content }: Pick<Advice, 'content'>): Profile {
  const weights = new Map(
    termsOf(content)
      .filter((term) => !POLAR_WORDS.has(term))
      .map((term) => [term, specificity(term)]),
  );
  const spans = [...content.matchAll(/`([^`]+)`/g)].flatMap(([, span = '']) => span.split(/\s+/));
  return {
    key: contentKey(content),
    weights,
    length: Math.hypot(...weights.values()),
    negative: (content.replace(/`[^`]*`|"[^"]*"/g, '').match(NEGATION)?.length ?? 0) % 2 === 1,
    particulars: [
      ...new Set([
        ...spans,
        ...(content.match(/(?<![\w`-])(?:--?[A-Za-z][\w-]*|[\w.-]+\/[\w./-]*\w|\d[\d.]*\d|\d)/g) ?? []),
      ]),
    ],
  };
}

/** The cosine of their words, from 0 to 1. */
export function wordLikeness(a: Profile, b: Profile): number {
  if (a.key === b.key) return 1;
  let shared = 0;
  for (const [term, weight] of a.weights) if (b.weights.has(term)) shared += weight * weight;
  return shared / (a.length * b.length || 1);
}

/** For two tips that are alike. Each naming something that the other doesn't makes them neighbours, not twins. */
export function relationOf(a: Profile, b: Profile): 'same' | 'conflict' | 'different' {
  const lacks = (one: Profile, other: Profile): boolean =>
    one.particulars.some((word) => !other.key.includes(word.toLowerCase()));
  if (a.key === b.key) return 'same';
  if (lacks(a, b) && lacks(b, a)) return 'different';
  return a.negative !== b.negative || swapsSides(a.key, b.key) ? 'conflict' : 'same';
}

/** "Use pnpm, not npm" against "use npm, not pnpm": the same words, and as many negations. */
function swapsSides(a: string, b: string): boolean {
  const sides = (text: string): string[][] =>
    text.split(/\b(?:not|never|instead of|rather than|over|before|after)\b/, 2).map(termsOf);
  const [[a1 = [], a2 = []], [b1 = [], b2 = []]] = [sides(a), sides(b)];
  const moved = (from: string[], stays: string[], to: string[], left: string[]): boolean =>
    from.some((term) => !stays.includes(term) && to.includes(term) && !left.includes(term));
  const sameJoint = /\bbefore\b/.test(a) === /\bbefore\b/.test(b);
  const swapped = moved(a1, a2, b2, b1) && moved(a2, a1, b1, b2);
  return a2.length > 0 && b2.length > 0 && swapped === sameJoint;
}

/** Tips are compared only with those that share one of this many of their rarest words. */
const RAREST = 3;
/** And with at most this many for each word, which keeps the work near linear. */
const NEIGHBOURS = 50;

/** The pairs of positions that are worth comparing, each once, the earlier first. */
export function* likelyPairs(profiles: Profile[]): Generator<[number, number]> {
  const holders = new Map<string, number[]>();
  const keysOf = ({ weights, key }: Profile): string[] => [`=${key}`, ...weights.keys()];
  profiles.forEach((profile, i) =>
    keysOf(profile).forEach((term) => holders.get(term)?.push(i) ?? holders.set(term, [i])),
  );
  for (const [i, profile] of profiles.entries()) {
    const lists = keysOf(profile)
      .map((term) => holders.get(term) ?? [])
      .filter((list) => list.length > 1);
    const rarest = lists.sort((a, b) => a.length - b.length).slice(0, RAREST);
    for (const j of new Set(rarest.flatMap((list) => list.slice(0, NEIGHBOURS).filter((other) => other < i))))
      yield [j, i];
  }
}
