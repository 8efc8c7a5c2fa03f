// Which tips are about a text, by the words they share. The answer can be none.
import { distance } from 'fastest-levenshtein';
import { COMMAND_JOINT, FIELD_BREAK, isEnglish, isKeywords, specificity, termsOf } from './terms';

export interface Relevance {
  /** The position in the list of tips given. */
  position: number;
  /** From 0 to 1. */
  score: number;
  shared: string[];
}

/** When a tip applies, what it says, its details. */
const FIELD_WEIGHTS = [1.2, 1, 0.8];
/** Stands in for the tips that a small store doesn't have yet, so that a term in two of five isn't taken for noise. */
const PRIOR_TIPS = 20;
/** A term in at most one tip of this many counts in full. */
const RARE = 20;
/** A pasted file is matched on this many distinct terms, from both of its ends. */
const MAX_QUERY_TERMS = 600;
const MAX_CORRECTED_TERMS = 12;

/**
 * The weight of shared terms that makes a tip relevant to a query of this total weight: one rare name or two ordinary
 * words. A long query shares some words with anything, so the bar rises with it, though ever more slowly.
 */
function bar(queryWeight: number): number {
  return Math.max(1.4, 0.5 + 0.33 * Math.log2(queryWeight + 1));
}

interface Postings {
  byTerm: Map<string, { position: number; field: number }[]>;
  /** The tips whose command the query names. */
  named: Set<number>;
}

export interface Overlap {
  position: number;
  /** The weight of the shared terms as a multiple of the bar. */
  strength: number;
  /** The weightiest of the shared terms, and its part of `strength`. */
  main: { term: string; strength: number };
  shared: string[];
  /** The query names the tip's command, or is keywords that the tip has all of. It is relevant at any strength. */
  asked: boolean;
}

/** `index` holds each tip's `indexTerms`. Only relevant tips are returned, in no order. */
export function relevantTo(text: string, index: readonly string[]): Relevance[] {
  return overlaps(text, index)
    .filter(({ strength, asked }) => asked || strength >= 1)
    .map(({ position, shared, strength }) => ({ position, shared, score: strength / (strength + 1) }));
}

/** Every tip that shares a term with the text, relevant or not. */
export function overlaps(text: string, index: readonly string[]): Overlap[] {
  const all = [...new Set(termsOf(text))];
  let terms =
    all.length > MAX_QUERY_TERMS ? [...all.slice(0, MAX_QUERY_TERMS / 2), ...all.slice(-MAX_QUERY_TERMS / 2)] : all;
  if (!terms.length) return [];
  let postings = postingsOf(terms, index);
  const corrections = correct(
    terms.filter((term) => !postings.byTerm.has(term)),
    index,
  );
  if (corrections.size) {
    terms = [...new Set(terms.map((term) => corrections.get(term) ?? term))];
    postings = postingsOf(terms, index);
  }

  const found = new Map<number, { weight: number; most: number; main: string; shared: string[] }>();
  let queryWeight = 0;
  for (const term of terms) {
    const tips = postings.byTerm.get(term) ?? [];
    const rarity = Math.log((index.length + PRIOR_TIPS) / (tips.length + 1)) / Math.log(RARE);
    const weight = specificity(term) * Math.min(1, Math.max(0.2, rarity));
    queryWeight += weight;
    for (const { position, field } of tips) {
      const entry = found.get(position) ?? { weight: 0, most: 0, main: term, shared: [] };
      const added = weight * (FIELD_WEIGHTS[field] ?? 0);
      entry.weight += added;
      if (added > entry.most) {
        entry.most = added;
        entry.main = term;
      }
      entry.shared.push(term);
      found.set(position, entry);
    }
  }
  const needed = bar(queryWeight);
  const keywords = isKeywords(text);
  return Array.from(found, ([position, { weight, most, main, shared }]) => {
    const named = postings.named.has(position);
    const asked = named || (keywords && shared.length === terms.length);
    return {
      position,
      shared,
      asked,
      strength: weight / needed + (named ? 1 : 0),
      main: { term: main, strength: most / needed },
    };
  });
}

/** Up to this many terms, searching each line for each is quicker than splitting the lines. */
const FEW_TERMS = 24;

function postingsOf(terms: string[], index: readonly string[]): Postings {
  const wanted = new Set(terms);
  const padded = terms.map((term) => ` ${term} `);
  const postings: Postings = { byTerm: new Map(), named: new Set() };
  index.forEach((line, position) => {
    if (terms.length <= FEW_TERMS && !padded.some((term) => line.includes(term))) return;
    const [command = '', ...words] = line.split(' ');
    if (command && command.split(COMMAND_JOINT).every((word) => wanted.has(word))) postings.named.add(position);
    let field = 0;
    for (const term of words) {
      if (term === FIELD_BREAK) field++;
      if (!wanted.has(term)) continue;
      const list = postings.byTerm.get(term) ?? [];
      postings.byTerm.set(term, list);
      list.push({ position, field });
    }
  });
  return postings;
}

/** What no dictionary and no tip has, and is one slip away from a word that a tip has, is taken for that word. */
function correct(unknown: string[], index: readonly string[]): Map<string, string> {
  const suspects = unknown.filter((term) => /^[a-z]{5,}$/.test(term) && !isEnglish(term));
  const corrections = new Map<string, string>();
  if (!suspects.length || suspects.length > MAX_CORRECTED_TERMS) return corrections;
  for (const term of suspects) {
    // One slip leaves the start or the end of a word as it was.
    const kept = Math.max(2, (term.length - 1) >> 1);
    const near = new RegExp(` (?:${term.slice(0, kept)}\\w*|${term[0]}\\w*${term.slice(-kept)})(?= )`, 'g');
    const vocabulary = new Set(index.flatMap((line) => line.match(near) ?? []).map((word) => word.trim()));
    const sorted = [...term].sort().join('');
    for (const known of vocabulary) {
      if (Math.abs(known.length - term.length) > 1) continue;
      const slips = distance(term, known);
      if (slips === 1 || (slips === 2 && [...known].sort().join('') === sorted)) corrections.set(term, known);
    }
  }
  return corrections;
}
