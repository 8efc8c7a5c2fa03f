// Which tips are about a text, by meaning and words together. The answer can be none.
// Each is measured against its own bar, and a tip is relevant when the two add up to 1.
import type { Calibration } from '../models/embedder';
import type { Advice } from '../tips/tip';
import { overlapOf, relevantAt, type Overlap, type Relevance } from './relevance';

// The weights are fitted to the sets in test/fixtures; docs/recall.md has the rates that they give.
/** Shared words have raised the cosine already, so they count again only in part, and the tip's domain not at all. */
const WORDS_WEIGHT = 0.5;
/** How much of the nearness that a tip has in common with its peers is taken from it. */
const PEERS_WEIGHT = 0.5;
/** `related` holds for a text of this many terms. */
const USUAL_TERMS = 6;
/** A few words come near some tip by chance, and a page is about so much that it is very near none. */
const LENGTH_WEIGHT = 0.25;
/** Beyond a few sentences, more text takes the cosines no lower. */
const MOST_TERMS = 20;
/** `related` holds for up to this many tips. */
const USUAL_TIPS = 200;
/** The more tips there are, the nearer the nearest is by chance. */
const CROWD_WEIGHT = 0.03;
/** A word in a script other than Latin. Many models can't read those, and then the words are all there is. */
const OTHER_SCRIPT = /[\u0370-\u1dff\u2c00-\ud7ff]{2}/;
/** Stands in for the tips that a small store doesn't have yet, so that five good matches aren't taken for the norm. */
const PRIOR_TIPS = 20;

/** The text of a tip that is embedded. A task often names the steps, or the mistake, and not the lesson. */
export function embeddedText({ domain, trigger, content, steps, negative_example }: Advice): string {
  return [domain === 'general' ? '' : domain, trigger, content, ...steps, negative_example].filter(Boolean).join('\n');
}

/**
 * `cosines[i]` is that of tip i with the text, or NaN where the tip has no vector and is judged by words alone.
 * Only relevant tips are returned, in no order.
 */
export function relevantByMeaning(
  text: string,
  index: readonly string[],
  cosines: ArrayLike<number>,
  calibration: Calibration,
): Relevance[] {
  const { unrelated, related } = calibration;
  const overlap = overlapOf(text, index);
  const ofPeers = peerCosines(overlap, cosines);
  // Past halfway, other tips are near because they too are about the text.
  const usual = clamp(usualCosine(cosines, unrelated), unrelated, (unrelated + related) / 2);
  const length = (Math.min(overlap.terms.length, MOST_TERMS) + 1) / (USUAL_TERMS + 1);
  const crowd = Math.max(1, index.length / USUAL_TIPS);
  const scale = ((1 + LENGTH_WEIGHT * Math.log(length)) * (1 - CROWD_WEIGHT * Math.log(crowd))) / (related - usual);
  const unread = OTHER_SCRIPT.test(text);

  const strengths = overlap.strength.map((words, position) => {
    const cosine = cosines[position] ?? NaN;
    if (Number.isNaN(cosine)) return words;
    const expected = usual + PEERS_WEIGHT * (clamp(ofPeers(position), usual, related) - usual);
    const meaning = scale * Math.max(0, cosine - expected);
    return meaning + (unread ? words : WORDS_WEIGHT * (words - overlap.ofDomain[position]!));
  });
  return relevantAt(strengths, overlap);
}

/** The mean over the store. It is high where all tips have something in common with the text, such as its language. */
function usualCosine(cosines: ArrayLike<number>, unrelated: number): number {
  let sum = unrelated * PRIOR_TIPS;
  let count = PRIOR_TIPS;
  for (let i = 0; i < cosines.length; i++) {
    const cosine = cosines[i] ?? NaN;
    if (Number.isNaN(cosine)) continue;
    sum += cosine;
    count++;
  }
  return sum / count;
}

/**
 * For a tip with a vector, the mean cosine of the other tips that have its main shared term, or 0 without any. Every
 * tip on git is near every task that names git, and only what a tip has beyond that speaks for it.
 */
function peerCosines({ holders, main }: Overlap, cosines: ArrayLike<number>): (position: number) => number {
  const tallies = holders.map((postings) => {
    const known = postings.map(({ position }) => cosines[position] ?? NaN).filter((cosine) => !Number.isNaN(cosine));
    return { sum: known.reduce((sum, cosine) => sum + cosine, 0), count: known.length };
  });
  return (position) => {
    const { sum = 0, count = 0 } = tallies[main[position] ?? -1] ?? {};
    return count > 1 ? (sum - (cosines[position] ?? 0)) / (count - 1) : 0;
  };
}

function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}
