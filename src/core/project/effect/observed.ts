// The totals of each tip's outcomes. Every command reads them, so they are a small file of their own.
import { join } from 'node:path';
import { readState, writeState } from '../../system/files';
import type { Observed } from '../../tips/standing';

const OBSERVED_VERSION = 1;
export const observedPath = (state: string): string => join(state, 'observed.json');

/** By fingerprint. */
export function readObserved(state: string): Map<string, Observed> {
  return new Map(readState<[string, Observed][]>(observedPath(state), OBSERVED_VERSION));
}

/** An unchanged file is left alone, since a change makes the hooks rebuild their playbook. */
export function writeObserved(state: string, observed: Map<string, Observed>): void {
  if (JSON.stringify([...observed]) !== JSON.stringify([...readObserved(state)]))
    writeState(observedPath(state), OBSERVED_VERSION, [...observed]);
}
