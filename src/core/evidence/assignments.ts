// The part of the ledger that says how each tip was to be delivered in each session of an experiment.
import { join } from 'node:path';
import { appendToJournal, readJournal } from '../system/journal';

/** Whenever it seems due; only once its error has happened; not at all. */
export const ARMS = ['early', 'reactive', 'none'] as const;
export type Arm = (typeof ARMS)[number];
export type Chances = Record<Arm, number>;

export interface Assignment {
  at: string;
  session: string;
  /** A fingerprint. */
  tip: string;
  arm: Arm;
  chances: Chances;
}

/** `draw` is from 0 up to 1. */
export function armFor({ early, reactive }: Chances, draw: number): Arm {
  return draw < early ? 'early' : draw < early + reactive ? 'reactive' : 'none';
}

const ASSIGNMENTS_VERSION = 1;
/** About 40,000. What came of older ones has long been worked out. */
const LATEST_BYTES = 8 * 1024 * 1024;
const pathIn = (state: string): string => join(state, 'assignments.jsonl');

export function recordAssignments(state: string, assignments: Assignment[]): void {
  appendToJournal(pathIn(state), ASSIGNMENTS_VERSION, assignments);
}

export function readAssignments(state: string): Assignment[] {
  return readJournal<Assignment>(pathIn(state), ASSIGNMENTS_VERSION, LATEST_BYTES);
}
