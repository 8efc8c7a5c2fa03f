// The part of the ledger that says what was given to which agent. It is a file of its own, so that a hook only appends
// to it, and no command that merely lists tips has to read it.
import { join } from 'node:path';
import { appendToJournal, readJournal } from '../system/journal';

const DELIVERIES_VERSION = 1;

export type Occasion = 'briefing' | 'prompt' | 'error' | 'prediction' | 'path' | 'guard' | 'notice' | 'mcp';

export interface Delivery {
  at: string;
  agent: string;
  /** Empty where the agent doesn't say, as over MCP. */
  session: string;
  occasion: Occasion;
  tips: { id: string; fingerprint: string }[];
  tokens: number;
  /** What it was told, where that is no tip but a warning that it is stuck. */
  notice?: string;
  /** The names of the calls that led up to it, oldest first. */
  recent: string[];
  /** The transcript that the text should turn up in, and how long it was then. */
  transcript?: { path: string; size: number };
}

const pathIn = (state: string): string => join(state, 'deliveries.jsonl');

export function recordDelivery(state: string, delivery: Delivery): void {
  appendToJournal(pathIn(state), DELIVERIES_VERSION, [delivery]);
}

/** About 20,000 deliveries. What came of older ones has long been worked out. */
const LATEST_BYTES = 8 * 1024 * 1024;

/** The latest, oldest first. */
export function readDeliveries(state: string, bytes = LATEST_BYTES): Delivery[] {
  return readJournal<Delivery>(pathIn(state), DELIVERIES_VERSION, bytes);
}

/** Tips that were written to a rule file. They stand until the next export to the same file. */
export interface Export {
  at: string;
  file: string;
  /** The agents that read it at every start. */
  readers: string[];
  /** Fingerprints. */
  tips: string[];
}

const exportsIn = (state: string): string => join(state, 'exports.jsonl');

export function recordExport(state: string, exported: Export): void {
  appendToJournal(exportsIn(state), DELIVERIES_VERSION, [exported]);
}

export function readExports(state: string): Export[] {
  return readJournal<Export>(exportsIn(state), DELIVERIES_VERSION);
}
