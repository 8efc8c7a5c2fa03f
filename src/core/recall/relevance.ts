// Which tips are about a text, by the words they share. The answer can be none.
import { distance } from 'fastest-levenshtein';
import { specificity, termsOf } from './terms';

export interface Relevance {
  /** The position in the list of tips given. */
  position: number;
  /** From 0 to 1. */
  score: number;
  shared: string[];
}

/** A term of the steps or of what to avoid says less about a tip's subject than one of its content. */
const DETAIL_WEIGHT = 0.75;
/** Stands in for the tips that a small store doesn't have yet, so that a term in two of five isn't taken for noise. */
const PRIOR_TIPS = 20;
/** A term in at most one tip of this many counts in full. */
const RARE = 25;
/** A pasted file is matched on this many distinct terms, from both of its ends. */
const MAX_QUERY_TERMS = 2000;
const MAX_CORRECTED_TERMS = 12;

/**
 * The weight of shared terms that makes a tip relevant to a query of this total weight. A short query must be matched
 * for the most part. A long one shares some words with anything, so the bar keeps rising, though ever more slowly.
 */
function bar(queryWeight: number): number {
  return Math.max(0.5, Math.min(0.45 * queryWeight, 0.9 + 0.36 * Math.log2(queryWeight + 1)));
}

/** `index` holds each tip's `indexTerms`. Only relevant tips are returned, in no order. */
export function relevantTo(text: string, index: readonly string[]): Relevance[] {
  const all = [...new Set(termsOf(text))];
  let terms =
    all.length > MAX_QUERY_TERMS ? [...all.slice(0, MAX_QUERY_TERMS / 2), ...all.slice(-MAX_QUERY_TERMS / 2)] : all;
  let postings = postingsOf(terms, index);
  const corrections = correct(
    terms.filter((term) => !postings.has(term)),
    index,
  );
  if (corrections.size) {
    terms = [...new Set(terms.map((term) => corrections.get(term) ?? term))];
    postings = postingsOf(terms, index);
  }

  const found = new Map<number, { weight: number; shared: string[] }>();
  let queryWeight = 0;
  for (const term of terms) {
    const tips = postings.get(term) ?? [];
    const rarity = Math.log((index.length + PRIOR_TIPS) / (tips.length + 1)) / Math.log(RARE);
    const weight = specificity(term) * Math.min(1, Math.max(0.2, rarity));
    queryWeight += weight;
    for (const { position, detail } of tips) {
      const entry = found.get(position) ?? { weight: 0, shared: [] };
      entry.weight += weight * (detail ? DETAIL_WEIGHT : 1);
      entry.shared.push(term);
      found.set(position, entry);
    }
  }
  const needed = bar(queryWeight);
  return [...found]
    .filter(
      ([, { weight, shared }]) =>
        weight >= needed || (shared.length === terms.length && terms.length > 0 && weight >= 0.25),
    )
    .map(([position, { weight, shared }]) => ({ position, shared, score: weight / (weight + needed) }));
}

function postingsOf(terms: string[], index: readonly string[]): Map<string, { position: number; detail: boolean }[]> {
  const wanted = new Set(terms);
  const postings = new Map<string, { position: number; detail: boolean }[]>();
  index.forEach((line, position) => {
    let detail = false;
    for (const term of line.split(' ')) {
      if (term === '|') detail = true;
      if (!wanted.has(term)) continue;
      const list = postings.get(term) ?? [];
      postings.set(term, list);
      list.push({ position, detail });
    }
  });
  return postings;
}

/** A long word that no tip has, and that is one slip away from a word that one has, is taken for that word. */
function correct(unknown: string[], index: readonly string[]): Map<string, string> {
  const suspects = unknown.filter((term) => /^[a-z]{6,}$/.test(term) && specificity(term) === 1);
  const corrections = new Map<string, string>();
  if (!suspects.length || suspects.length > MAX_CORRECTED_TERMS) return corrections;
  const vocabulary = new Set(index.flatMap((line) => line.split(' ')));
  for (const term of suspects) {
    const sorted = [...term].sort().join('');
    for (const known of vocabulary) {
      if (known[0] !== term[0] || Math.abs(known.length - term.length) > 1) continue;
      const slips = distance(term, known);
      if (slips === 1 || (slips === 2 && [...known].sort().join('') === sorted)) corrections.set(term, known);
    }
  }
  return corrections;
}
