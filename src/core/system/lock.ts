import { existsSync, lstatSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { lockSync } from 'proper-lockfile';
import { errorCode, Problem } from '../text/problem';
import { whileHoldingLock } from './renewal';

/** A holder renews its lock while it lives, so this is how long a killed one keeps the others waiting. */
const STALE_MS = 5000;
const PATIENCE_MS = 60_000;

// The lock's library would end the process on this signal, before the write that was too large could be reported.
process.on('SIGXFSZ', () => undefined);

/** The lock is an empty folder at `path`, which git never sees. `work` is told if someone else had it first. */
export async function withLock<T>(path: string, work: (contended: boolean) => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  const contended = existsSync(path);
  let release = tryLock(path);
  for (let wait = 4; !release; wait = Math.min(wait * 1.5, 80)) {
    if (Date.now() > deadline) throw new Problem(`Another writer has held ${path} for a minute. Nothing was changed.`);
    await sleep(wait * (0.5 + Math.random()));
    release = tryLock(path);
  }
  try {
    return await whileHoldingLock(() => work(contended));
  } finally {
    release();
  }
}

/** Two waiters that find a stale lock at once could both break it and both win. The gate admits one at a time. */
function tryLock(path: string): (() => void) | undefined {
  const leaveGate = take(`${path}-gate`);
  try {
    return leaveGate && take(path);
  } finally {
    leaveGate?.();
  }
}

function take(path: string): (() => void) | undefined {
  let lost = false;
  try {
    // The library would take a link's age from its target.
    if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory() === false) throw inTheWay(path);
    // A machine that sleeps mid-write wakes without its lock. Each write is atomic, so that is no reason to crash.
    const onCompromised = (): void => void (lost = true);
    const release = lockSync(path, {
      lockfilePath: path,
      realpath: false,
      stale: STALE_MS,
      update: 1000,
      onCompromised,
    });
    return () => (lost ? undefined : release());
  } catch (error) {
    if (errorCode(error) === 'ELOCKED') return undefined;
    throw errorCode(error) === 'ENOTEMPTY' ? inTheWay(path) : error;
  }
}

function inTheWay(path: string): Problem {
  return new Problem(`${path} is in the way of the lock, which is an empty folder. Delete it.`);
}
