// Work that a hook has no time for, and hands to one background process. A request is a file, which holds the
// transcripts to read. However many hooks ask, one process works and at most one waits.
import { appendFileSync, existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensurePrivateFolder } from '../../system/files';

export type Chore = 'refresh' | 'learn';

/** In a request, in place of a path: look for all of the project's sessions. */
export const SCAN = 'scan';

/** A process is ended after this long. What it had saved stays, and the next goes on from there. */
export const CHORE_LIMIT_MS = 120_000;
/** A lock is renewed each second, so one that is older than this was left by a process that died. */
const ALIVE_MS = 5000;
/** A store that can't be read must not cost every tool call a new process. */
const REST_AFTER_FAULT_MS = 30_000;

const hooksFolder = (state: string): string => join(state, 'hooks');
export const choreFile = (state: string, chore: Chore, kind: 'request' | 'lock' | 'fault'): string =>
  join(hooksFolder(state), `${chore}.${kind}`);
export const callFile = (state: string, agent: string, kind: 'called' | 'fault'): string =>
  join(hooksFolder(state), `${agent}.${kind}`);

const isYoungerThan = (path: string, limit: number): boolean =>
  Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) < limit;

export function isUnderway(state: string, chore: Chore): boolean {
  return (['request', 'lock'] as const).some((kind) => isYoungerThan(choreFile(state, chore, kind), ALIVE_MS));
}

/** Says whether the caller must start a process for it. */
export function requestChore(state: string, chore: Chore, items: string[] = []): boolean {
  const request = choreFile(state, chore, 'request');
  const waiting = existsSync(request) && isUnderway(state, chore);
  if (!items.length && isYoungerThan(choreFile(state, chore, 'fault'), REST_AFTER_FAULT_MS)) return false;
  ensurePrivateFolder(hooksFolder(state));
  appendFileSync(request, `${items.join('\n')}\n`, { mode: 0o600 });
  return !waiting;
}

/** The file's time is that of the call. It is written over in place: truncating it would make ext4 wait for the disk. */
export function noteCall(state: string, agent: string, event: string): void {
  const path = callFile(state, agent, 'called');
  const known = existsSync(path);
  if (!known) ensurePrivateFolder(hooksFolder(state));
  writeFileSync(path, event.padEnd(32), { flag: known ? 'r+' : 'w' });
}

/** Keeps the latest fault, for `doctor`. None clears it. */
export function noteFault(path: string, message: string | undefined): void {
  if (message === undefined) rmSync(path, { force: true });
  else writeFileSync(path, message, { mode: 0o600 });
}
