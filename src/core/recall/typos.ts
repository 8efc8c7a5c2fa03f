import { distance } from 'fastest-levenshtein';
import type { Postings } from './postings';
import { isEnglish } from './terms';

/** A text with more unknown words than this is code or another language, and not mistyped. */
const MAX_SUSPECTS = 12;

/** What no dictionary and no tip has, and is one slip away from a word that a tip has, is taken for that word. */
export function corrected(terms: string[], postings: Postings): string[] {
  const holders = postings.of(terms);
  const suspects = terms.filter((term, i) => !holders[i]?.length && /^[a-z]{5,}$/.test(term) && !isEnglish(term));
  if (!suspects.length || suspects.length > MAX_SUSPECTS) return terms;
  // People seldom miss the first letter.
  const meant = (term: string): string => postings.wordsFrom(term.charAt(0)).find((word) => isSlip(term, word)) ?? term;
  return [...new Set(terms.map((term) => (suspects.includes(term) ? meant(term) : term)))];
}

/** One letter added, dropped or changed, or two swapped. */
function isSlip(typed: string, word: string): boolean {
  if (Math.abs(word.length - typed.length) > 1) return false;
  const slips = distance(typed, word);
  return slips === 1 || (slips === 2 && [...word].sort().join('') === [...typed].sort().join(''));
}
