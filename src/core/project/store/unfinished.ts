// A consolidation, or its undoing, renames many files. What it means to do is noted first, so that if it is killed
// among the renames, whoever next opens the store does the rest.
import { existsSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { appendToLedger, readLedger, type LedgerEvent } from '../../evidence/ledger';
import { readIfPresent, readState, writeState } from '../../system/files';
import { hashOf } from '../../text/hash';
import { freePath, listTipFiles, rewriteTipFiles, type Drafted, type Rewrite } from '../../tips/files';
import { ledgerPath, type Project } from '../project';

interface Intent {
  /** How many consolidations the ledger had before. If it has as many now, nothing was begun. */
  merges: number;
  /** With the hashes of each file's text and of its draft's. */
  renames: (Omit<Drafted, 'change'> & { before: string; after: string })[];
  obsolete: string[];
}

const INTENT_VERSION = 1;

const intentPath = ({ state }: Project): string => join(state, 'consolidating.json');
const mergesIn = (project: Project): number => readLedger(ledgerPath(project)).merges.length;
const hashOfFile = (path: string): string => hashOf(readIfPresent(path) ?? '');

export const isUnfinished = (project: Project): boolean => existsSync(intentPath(project));

/** Needs the store's lock. The `obsolete` files are deleted last. */
export async function rewriteTogether(
  project: Project,
  event: Extract<LedgerEvent, { type: 'merged' | 'unmerged' }>,
  rewrites: Rewrite[],
  obsolete: string[] = [],
): Promise<void> {
  try {
    await rewriteTipFiles(rewrites, (drafts) => {
      const renames = drafts.map((each) => ({ ...each, before: hashOfFile(each.path), after: hashOfFile(each.draft) }));
      const intent: Intent = { merges: mergesIn(project), renames, obsolete };
      writeState(intentPath(project), INTENT_VERSION, intent, { durable: true });
      appendToLedger(ledgerPath(project), [event], new Date());
    });
    for (const path of obsolete) rmSync(path);
  } finally {
    rmSync(intentPath(project), { force: true });
  }
}

/** Needs the store's lock, and comes before a killed writer's drafts are cleared away. */
export function finishRewrites(project: Project): void {
  if (!isUnfinished(project)) return;
  const intent = readState<Intent>(intentPath(project), INTENT_VERSION);
  if (intent && intent.merges !== mergesIn(project)) {
    for (const { path, draft, to, copy, before, after } of intent.renames) {
      // It is done, or a person has edited the file since.
      if (hashOfFile(path) !== before) continue;
      const hasDraft = existsSync(draft);
      if (hasDraft) renameSync(draft, to ? freePath(to, basename(path)) : path);
      // A draft that is gone may have been renamed, or else removed by `git clean`.
      if (to && !copy && (hasDraft || listTipFiles(to).some((file) => hashOfFile(file) === after))) rmSync(path);
    }
    for (const path of intent.obsolete) rmSync(path, { force: true });
  }
  rmSync(intentPath(project), { force: true });
}
