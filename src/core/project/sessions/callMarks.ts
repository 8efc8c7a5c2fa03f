// A few characters for each call of a transcript, by which its copy in another file is known once both are gone.
import type { Tally } from '../../learning/analysis/outcome';
import { isNotable } from '../../learning/failures';
import { isCall, type Call, type Step } from '../../transcripts/session';

/** What a call adds to a tally besides itself: one bit of its mark's last digit each. */
const COUNTED = [
  ['withResults', (call) => call.outcome.kind !== 'unknown'],
  ['failed', (call) => call.outcome.kind === 'failed'],
  ['reportedErrors', (call) => call.reportedError],
  ['notable', isNotable],
] as const satisfies [keyof Tally, (call: Call) => boolean][];

const NAME_LENGTH = 10;
const MARK_LENGTH = NAME_LENGTH + 1;
/** Bounds what one transcript leaves in the history. The first are kept, as a copy opens with what it repeats. */
const MAX_MARKS = 10_000;
/** Some models number their calls, as in `functions.bash:12`, so other sessions have the same ids. */
const UNIQUE_ID = /^(?![a-z_.:-]+\d{0,4}$).{16}/i;

export function withMarks(marks: string, steps: Step[]): string {
  const calls = steps.filter(isCall).filter(({ id }) => UNIQUE_ID.test(id));
  const room = MAX_MARKS - marks.length / MARK_LENGTH;
  return marks + calls.slice(0, room).map(markOf).join('');
}

function markOf(call: Call): string {
  const bits = COUNTED.reduce((sum, [, counts], bit) => sum | (Number(counts(call)) << bit), 0);
  return shortHash(call.id) + bits.toString(16);
}

/** 50 bits from two multiplicative hashes. SHA-256 for every call would show in the time of an import. */
function shortHash(text: string): string {
  let [a, b] = [0x811c9dc5, 0x9e3779b9];
  for (let i = 0; i < text.length; i++) {
    a = Math.imul(a ^ (a >>> 13) ^ text.charCodeAt(i), 0xc2b2ae35);
    b = Math.imul(b ^ (b >>> 15) ^ text.charCodeAt(i), 0x85ebca6b);
  }
  return digitsOf(a) + digitsOf(b);
}

/** The top 25 bits, which are the best mixed, as five digits. */
const digitsOf = (hash: number): string => (hash >>> 7).toString(32).padStart(NAME_LENGTH / 2, '0');

/** A name for each marked call, in order. It is the same in every file that holds the call. */
export function callNames(marks = ''): string[] {
  const names: string[] = [];
  for (let at = 0; at < marks.length; at += MARK_LENGTH) names.push(marks.slice(at, at + NAME_LENGTH));
  return names;
}

export interface Marked {
  tally: Tally;
  marks?: string;
}

/** The tally without the marked calls at these positions. */
export function withoutCalls({ tally, marks = '' }: Marked, positions: number[]): Tally {
  return recounted(
    tally,
    positions.map((position) => markAt(marks, position)),
    -1,
  );
}

/** Adds the calls that only `part` has, if the marks of `whole` are complete enough to tell. */
export function withPart(whole: Marked, { marks: partMarks = '' }: Marked): Marked {
  const { tally, marks } = whole;
  if (marks === undefined || marks.length >= MAX_MARKS * MARK_LENGTH) return whole;
  const known = new Set(callNames(marks));
  const added = callNames(partMarks).flatMap((name, position) => (known.has(name) ? [] : markAt(partMarks, position)));
  return { tally: recounted(tally, added, 1), marks: marks + added.join('') };
}

const markAt = (marks: string, position: number): string =>
  marks.slice(position * MARK_LENGTH, (position + 1) * MARK_LENGTH);

/** Waste, which depends on a call's surroundings, is left as it is. */
function recounted(tally: Tally, marks: string[], sign: 1 | -1): Tally {
  const result = { ...tally, calls: tally.calls + sign * marks.length };
  for (const mark of marks) {
    const bits = parseInt(mark.charAt(NAME_LENGTH), 16);
    COUNTED.forEach(([field], bit) => (result[field] += sign * ((bits >> bit) & 1)));
  }
  return result;
}
