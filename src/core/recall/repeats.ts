// A large store says one thing many times over, and those tips would take every place in the answer.
import { FIELD_BREAK } from './terms';

/** Tips made from one pattern have over this share of their terms in common, and different tips on one tool less. */
const REPEAT = 0.35;
/** Enough to fill a block with tips that differ. */
const MAX_GROUPS = 8;
/** Each costs a few microseconds, on every keystroke. */
const MAX_COMPARED = 1500;

/**
 * Takes tips' index lines, best first, and gives for each the place of the first that it repeats, or else its own. It
 * stops early once the first places are safe, so the result can be shorter than `lines`.
 */
export function firstTellings(lines: readonly string[]): number[] {
  const places: number[] = [];
  const groups: { place: number; size: number; common: number }[] = [];
  const groupsWith = new Map<string, typeof groups>();
  for (const line of lines.slice(0, MAX_COMPARED)) {
    if (groups.length === MAX_GROUPS) break;
    const terms = line.split(' ').filter((term) => term && term !== FIELD_BREAK);
    for (const group of groups) group.common = 0;
    for (const term of terms) groupsWith.get(term)?.forEach((group) => group.common++);
    const repeated = groups.find(({ size, common }) => common >= REPEAT * Math.sqrt(size * terms.length));
    if (!repeated) {
      const group = { place: places.length, size: terms.length, common: 0 };
      groups.push(group);
      for (const term of terms) groupsWith.set(term, [...(groupsWith.get(term) ?? []), group]);
    }
    places.push(repeated?.place ?? places.length);
  }
  return places;
}
