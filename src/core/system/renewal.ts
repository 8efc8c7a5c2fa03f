// A lock is renewed by a timer, and a timer never fires during a run of file calls, however many `await`s part them.
import { setImmediate } from 'node:timers/promises';

let held = 0;

export async function whileHoldingLock<T>(work: () => T | Promise<T>): Promise<T> {
  held++;
  try {
    return await work();
  } finally {
    held--;
  }
}

/** For each round of long work. Without it, a living holder's lock goes stale and another writer takes it. */
export async function letLockRenew(): Promise<void> {
  if (held) await setImmediate();
}
