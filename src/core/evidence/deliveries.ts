// The part of the ledger that says what was given to which agent. It is a file of its own, so that a hook only appends
// to it, and no command that merely lists tips has to read it.
import { join } from 'node:path';
import { appendToJournal, readJournal } from '../system/journal';

const DELIVERIES_VERSION = 1;

export type Occasion = 'briefing' | 'prompt' | 'error' | 'prediction' | 'path' | 'guard' | 'mcp';

export interface Delivery {
  at: string;
  agent: string;
  /** Empty where the agent doesn't say, as over MCP. */
  session: string;
  occasion: Occasion;
  tips: { id: string; fingerprint: string }[];
  tokens: number;
  /** The names of the calls that led up to it, oldest first. */
  recent: string[];
  /** The transcript that the text should turn up in, and how long it was then. */
  transcript?: { path: string; size: number };
}

const pathIn = (state: string): string => join(state, 'deliveries.jsonl');

export function recordDelivery(state: string, delivery: Delivery): void {
  appendToJournal(pathIn(state), DELIVERIES_VERSION, [delivery]);
}

/** Oldest first. `bytes` limits it to the latest. */
export function readDeliveries(state: string, bytes?: number): Delivery[] {
  return readJournal<Delivery>(pathIn(state), DELIVERIES_VERSION, bytes);
}
