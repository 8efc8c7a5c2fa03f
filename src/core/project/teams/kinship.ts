// Whether two tips say the same or the opposite, surely enough to act on with no person ticking each pair. So one may
// add words to the other, but neither may change any, unless it forbids what the other advises.
import { particularsOf, profileOf, relationOf, wordLikeness, type Profile } from '../../recall/likeness';
import { neighbours, wordKeys } from '../../recall/pairs';
import {} from '../../text/collections';
import { memoised } from '../../text/memo';
import { forbidsAdvice, isProhibition, stancesOf } from './stances';
import { same } from './teamTip';

/** As for `consolidate`. */
export const SAME_WORDS = 0.85;
/** The likeness at which the learner, too, holds a tip that opposes another. */
export const OPPOSED_WORDS = 0.8;

/** A merge asks for each tip's twice, and the preview and the merge itself ask again. */
export const profileOfText = memoised((content: string) => profileOf({ content }), { limit: 50_000 });

function onlyAdds(a: Profile, b: Profile): boolean {
  const [fewer, more] = a.weights.size < b.weights.size ? [a, b] : [b, a];
  for (const term of fewer.weights.keys()) if (!more.weights.has(term)) return false;
  return true;
}

/** The pairs that are worth that question, the earlier position first. A bit for each word rules out most at once. */
export function* nestedPairs(profiles: Profile[], threshold: number): Generator<[number, number]> {
  const bits = new Map<string, number>();
  const masks = Int32Array.from(profiles, ({ weights }) => {
    let mask = 0;
    for (const term of weights.keys()) mask |= bits.get(term) ?? bits.set(term, 1 << (bits.size % 32)).get(term)!;
    return mask;
  });
  for (const [j, earlier] of neighbours(wordKeys(profiles, threshold))) {
    for (const i of earlier) {
      const shared = masks[i]! & masks[j]!;
      if (shared === masks[i] || shared === masks[j]) yield [i, j];
    }
  }
}

/** It also sees the small words that likeness passes over: "on" and "off", "with" and "without". */
export function clash(a: { content: string }, b: { content: string }): boolean {
  const [ofA, ofB] = [stancesOf(a.content), stancesOf(b.content)];
  return forbidsAdvice(ofA, ofB) || forbidsAdvice(ofB, ofA);
}

export function saySame(a: Profile, b: Profile): boolean {
  return (
    onlyAdds(a, b) &&
    wordLikeness(a, b) >= SAME_WORDS &&
    same(particularsOf(a).sort(), particularsOf(b).sort()) &&
    relationOf(a, b) === 'same' &&
    !clash(a, b)
  );
}

/** The one is the other, negated or reversed. */
export function sayOpposite(a: Profile, b: Profile): boolean {
  if (!onlyAdds(a, b) || wordLikeness(a, b) < OPPOSED_WORDS || relationOf(a, b) !== 'conflict') return false;
  const [ban, ...more] = [a, b].filter(({ content }) => isProhibition(content));
  if (!ban || more.length) return true;
  // "Mock network calls" adds one word to "avoid network calls", and that word is the advice.
  const [lead] = stancesOf((ban === a ? b : a).content).advice[0] ?? [];
  const banned = stancesOf(ban.content).bans.flatMap(({ terms }) => terms);
  if (lead && banned.length && !banned.includes(lead)) return false;
  // A second turn undoes the first: "never A before B" is "B before A", and "never A without B" is "A after B".
  const having = (words: RegExp): number => [a, b].filter(({ key }) => words.test(key)).length;
  const mayTurnTwice = having(/\b(?:without|unless|until)\b/) === 1 || having(/\b(?:before|after)\b/) === 2;
  return !mayTurnTwice || clash(a, b);
}
