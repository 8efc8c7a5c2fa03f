// Whether two tips say the same, or the opposite.
import { contentKey, type Advice } from '../tips/tip';
import { specificity, termsOf } from './terms';

export interface Profile {
  content: string;
  key: string;
  weights: Map<string, number>;
  length: number;
}

const NEGATION = /\b(?:never|not|no|avoid|cannot|nicht|nunca|jamais)\b|n't\b|(?:^|\s)не\s|不要|禁止/gi;
const POLAR_WORDS = new Set(termsOf('always never avoid'));

export function profileOf({ content }: Pick<Advice, 'content'>): Profile {
  const weights = new Map<string, number>();
  let squares = 0;
  for (const term of termsOf(content)) {
    if (weights.has(term) || POLAR_WORDS.has(term)) continue;
    const weight = specificity(term);
    weights.set(term, weight);
    squares += weight * weight;
  }
  return { content, key: contentKey(content), weights, length: Math.sqrt(squares) };
}

function isNegative({ content }: Profile): boolean {
  return (content.replace(/`[^`]*`|"[^"]*"/g, '').match(NEGATION)?.length ?? 0) % 2 === 1;
}

/** Flags, paths, numbers and commands. One differing character there makes another lesson. */
export function particularsOf({ content }: Profile): string[] {
  return [
    ...[...content.matchAll(/`([^`]+)`/g)].flatMap(([, span = '']) => span.split(/\s+/)),
    ...(content.match(/(?<![\w`-])(?:--?[A-Za-z][\w-]*|[\w.-]+\/[\w./-]*\w|\d[\d.]*\d|\d)/g) ?? []),
  ];
}

/** The cosine of their words, from 0 to 1. */
export function wordLikeness(a: Profile, b: Profile): number {
  if (a.key === b.key) return 1;
  let shared = 0;
  for (const term of a.weights.keys()) shared += (b.weights.get(term) ?? 0) ** 2;
  return shared / (a.length * b.length || 1);
}

/** For two tips that are alike. Each naming something that the other doesn't makes them neighbours, not twins. */
export function relationOf(a: Profile, b: Profile): 'same' | 'conflict' | 'different' {
  const lacks = (one: Profile, other: Profile): boolean =>
    particularsOf(one).some((word) => !other.key.includes(word.toLowerCase()));
  if (a.key === b.key) return 'same';
  if (lacks(a, b) && lacks(b, a)) return 'different';
  return isNegative(a) !== isNegative(b) || swapsSides(a.key, b.key) ? 'conflict' : 'same';
}

/** "Use pnpm, not npm" against "use npm, not pnpm": the same words, and as many negations. */
function swapsSides(a: string, b: string): boolean {
  const sides = (text: string): string[][] =>
    text.split(/\b(?:not|never|instead of|rather than|over|before|after)\b/, 2).map(termsOf);
  const [[a1 = [], a2 = []], [b1 = [], b2 = []]] = [sides(a), sides(b)];
  const moved = (from: string[], stays: string[], to: string[], left: string[]): boolean =>
    from.some((term) => !stays.includes(term) && to.includes(term) && !left.includes(term));
  // "A before B" is "B after A".
  const turned = (one: string, other: string): boolean => /\bbefore\b/.test(one) && /\bafter\b/.test(other);
  const sameJoint = turned(a, b) === turned(b, a);
  const swapped = moved(a1, a2, b2, b1) && moved(a2, a1, b1, b2);
  return a2.length > 0 && b2.length > 0 && swapped === sameJoint;
}
