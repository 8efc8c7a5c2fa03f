// Which tips are about a text, by the words they share. The answer can be none.
import { postingsOf, type Posting } from './postings';
import { COMMAND_JOINT, isKeywords, specificity, termsOf } from './terms';
import { corrected } from './typos';

export interface Relevance {
  /** The position in the list of tips given. */
  position: number;
  /** From 0 to 1. */
  score: number;
  shared: string[];
}

/** A tip's domain, which many tasks name that it doesn't help with; its lesson; its details. */
const FIELD_WEIGHTS = [0.9, 1, 0.8];
const DOMAIN_FIELD = 0;
/** Stands in for the tips that a small store doesn't have yet, so that a term in two of five isn't taken for noise. */
const PRIOR_TIPS = 20;
/** What a term loses by being in every tip. It keeps a little, since a whole store can be about one tool. */
const UBIQUITY_LOSS = 0.8;
/** So steep that only a tip with nearly all of a query gets back much of what its terms lost by being common. */
const COVERAGE_POWER = 4;
/** A pasted file is matched on this many distinct terms, from both of its ends. */
const MAX_QUERY_TERMS = 600;
/** Anything longer is pasted data, and could make a pattern too large to compile. */
const MAX_TERM_LENGTH = 80;
/** The weight of one rare name, or of two ordinary words. */
const LEAST_BAR = 1.19;
/** The weight of a sentence or two. */
const SHORT_QUERY = 12;
/** Where the best tip only just passes, one with this much of its strength is about as likely to be the right one. */
const CLOSE_BEHIND = 0.75;

/**
 * The weight of shared terms that makes a tip relevant to a query of this total weight. A long query shares some words
 * with anything, so the bar rises with it, though ever more slowly.
 */
function bar(queryWeight: number): number {
  return LEAST_BAR * Math.sqrt(Math.max(1, queryWeight / SHORT_QUERY));
}

/**
 * 1 for a term that singles out a tip, in a store of any size. A fixed share would not do: one tip in twenty is an
 * answer among twenty tips, and five hundred guesses among ten thousand.
 */
function rarity(holders: number, tips: number): number {
  return 1 - (UBIQUITY_LOSS * Math.log(Math.max(1, (holders + 1) / 2))) / Math.log(tips + PRIOR_TIPS);
}

/** What a text shares with the tips. The typed arrays go by a tip's position. */
export interface Overlap {
  terms: string[];
  /** The tips that have each of `terms`. */
  holders: Posting[][];
  /** The weight of the shared terms as a multiple of the bar. */
  strength: Float64Array;
  /** The part of `strength` that comes from naming the tip's domain. */
  ofDomain: Float64Array;
  /** Which of `terms` is the weightiest that the tip has, or -1. */
  main: Int16Array;
  /** The query names the tip's command, or is keywords that the tip has all of. It is relevant at any strength. */
  asked: Set<number>;
}

/** `index` holds each tip's `indexTerms`. Only relevant tips are returned, in no order. */
export function relevantTo(text: string, index: readonly string[]): Relevance[] {
  const overlap = overlapOf(text, index);
  return relevantAt(overlap.strength, overlap);
}

/** The tips that were asked for, those whose strength reaches 1, and those that are close behind the best of these. */
export function relevantAt(strengths: Float64Array, { terms, holders, asked }: Overlap): Relevance[] {
  const found = new Map<number, Relevance>();
  const best = strengths.reduce((most, strength) => Math.max(most, strength), 0);
  const least = best < 1 ? 1 : Math.min(1, CLOSE_BEHIND * best);
  strengths.forEach((strength, position) => {
    if (strength >= least || asked.has(position))
      found.set(position, { position, shared: [], score: strength / (strength + 1) });
  });
  terms.forEach((term, i) => holders[i]?.forEach(({ position }) => found.get(position)?.shared.push(term)));
  return [...found.values()];
}

export function overlapOf(text: string, index: readonly string[]): Overlap {
  const postings = postingsOf(index);
  const terms = corrected(queryTerms(text), postings);
  const holders = postings.of(terms);
  const size = index.length;
  const weights = terms.map((term, i) => specificity(term) * rarity(holders[i]!.length, size));
  const needed = bar(weights.reduce((sum, weight) => sum + weight, 0));

  const [strength, ofDomain] = [new Float64Array(size), new Float64Array(size)];
  const undiscounted = new Float64Array(size);
  const [main, counts] = [new Int16Array(size).fill(-1), new Int16Array(size)];
  const asked = new Set<number>();
  const [wanted, keywords] = [new Set(terms), isKeywords(text)];
  const named: number[] = [];
  weights.forEach((weight, i) => {
    const full = specificity(terms[i]!);
    for (const { position, field } of holders[i]!) {
      const share = (FIELD_WEIGHTS[field] ?? 0) / needed;
      const added = weight * share;
      strength[position]! += added;
      undiscounted[position]! += full * share;
      if (field === DOMAIN_FIELD) ofDomain[position]! += added;
      const count = ++counts[position]!;
      if (count === 1 || weight > weights[main[position]!]!) main[position] = i;
      if (keywords && count === terms.length) asked.add(position);
      if (count === 1 && namesCommand(wanted, index[position]!)) named.push(position);
    }
  });
  // Rarity tells which of a query's terms to trust. A tip that has them all answers it, however many others do too.
  const whole = terms.reduce((sum, term) => sum + specificity(term), 0) / needed;
  undiscounted.forEach((full, position) => {
    if (!full) return;
    const gain = 1 + (full / whole) ** COVERAGE_POWER * (full / strength[position]! - 1);
    strength[position]! *= gain;
    ofDomain[position]! *= gain;
  });
  for (const position of named) {
    asked.add(position);
    strength[position]! += 1;
  }
  return { terms, holders, strength, ofDomain, main, asked };
}

function queryTerms(text: string): string[] {
  const all = [...new Set(termsOf(text))].filter(({ length }) => length <= MAX_TERM_LENGTH);
  const half = MAX_QUERY_TERMS / 2;
  return all.length > MAX_QUERY_TERMS ? [...all.slice(0, half), ...all.slice(-half)] : all;
}

function namesCommand(terms: Set<string>, line: string): boolean {
  const command = line.slice(0, line.indexOf(' '));
  return command !== '' && command.split(COMMAND_JOINT).every((word) => terms.has(word));
}
