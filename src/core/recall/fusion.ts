// Which tips are about a text, by meaning and words together. The answer can be none.
// Each is measured against its own bar, and a tip is relevant when the two add up to 1.
import type { Calibration } from '../models/embedder';
import type { Advice } from '../tips/tip';
import { overlaps, type Overlap, type Relevance } from './relevance';

/**
 * The weightiest shared word, often a tool's name, has raised the cosine already. Counted in full again, it would bring
 * up every tip on that tool.
 */
const ALREADY_IN_COSINE = 0.5;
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
  const sharing = overlaps(text, index);
  const byPosition = new Map(sharing.map((overlap) => [overlap.position, overlap]));
  const ofPeers = peerCosines(sharing, cosines);
  // Past halfway, other tips are near because they too are about the text.
  const ceiling = (unrelated + related) / 2;
  const usual = clamp(usualCosine(cosines, unrelated), unrelated, ceiling);
  const discount = OTHER_SCRIPT.test(text) ? 0 : ALREADY_IN_COSINE;

  const strengthOf = (cosine: number, overlap: Overlap | undefined): number => {
    if (Number.isNaN(cosine)) return overlap?.strength ?? 0;
    if (!overlap) return (cosine - usual) / (related - usual);
    const meaning = Math.max(0, cosine - clamp(ofPeers(overlap), usual, ceiling)) / (related - usual);
    const both = meaning + overlap.strength - discount * overlap.main.strength;
    return cosine >= related ? Math.max(1, both) : both;
  };

  const found: Relevance[] = [];
  for (let position = 0; position < index.length; position++) {
    const overlap = byPosition.get(position);
    const strength = strengthOf(cosines[position] ?? NaN, overlap);
    if (strength >= 1 || overlap?.asked)
      found.push({ position, shared: overlap?.shared ?? [], score: strength / (strength + 1) });
  }
  return found;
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
function peerCosines(sharing: Overlap[], cosines: ArrayLike<number>): (overlap: Overlap) => number {
  const byTerm = new Map<string, { sum: number; count: number }>();
  for (const { position, shared } of sharing) {
    const cosine = cosines[position] ?? NaN;
    if (Number.isNaN(cosine)) continue;
    for (const term of shared) {
      const tally = byTerm.get(term) ?? { sum: 0, count: 0 };
      if (!tally.count++) byTerm.set(term, tally);
      tally.sum += cosine;
    }
  }
  return ({ position, main }) => {
    const { sum = 0, count = 0 } = byTerm.get(main.term) ?? {};
    return count > 1 ? (sum - (cosines[position] ?? 0)) / (count - 1) : 0;
  };
}

function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}
