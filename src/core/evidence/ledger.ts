// What this user's machine knows about a store and can't rebuild. It is only ever appended to.
import { appendFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { ensurePrivateFolder, newerFormat, readIfPresent } from '../system/files';
import { isObject, parseJson } from '../text/json';
import { mergeEvidence, type Evidence, type Status } from '../tips/tip';

const LEDGER_VERSION = 1;

export type LedgerEvent =
  /** This evidence has been used, and, with `wording`, the learner itself wrote the tip in these words. */
  | { type: 'learnt'; fingerprint: string; evidence: string[]; wording?: string }
  /** More evidence for a shared tip, whose file the background must leave alone. */
  | { type: 'strengthened'; fingerprint: string; evidence: Evidence[] }
  /** What the tip calls a mistake was seen to work on `date`. */
  | { type: 'contradicted'; fingerprint: string; date: string }
  | { type: 'approved'; fingerprint: string; wording: string }
  | { type: 'dismissed' | 'restored'; fingerprint: string }
  /** A model has read this session up to `step`, when its file had this stamp. */
  | { type: 'modelled'; session: string; stamp: string; step: number }
  | { type: 'merged'; merges: Merge[] }
  | { type: 'unmerged' }
  | { type: 'consent'; question: string; granted: boolean };

/** Tips made into one: the survivor's id first, their status, and the hash of the wording that they were given. */
export interface Merge {
  ids: string[];
  status: Status;
  wording: string;
}

export interface Lesson {
  used: Set<string>;
  wording?: string;
  evidence: Evidence[];
  contradiction?: { date: string; overruled: boolean };
  dismissed: boolean;
}

export interface Ledger {
  lessons: Map<string, Lesson>;
  /** Hashes of the wordings that this user has approved. */
  approved: Set<string>;
  consents: Map<string, boolean>;
  modelled: Map<string, { stamp: string; step: number }>;
  /** The consolidations that have not been undone, oldest first. */
  merges: Merge[][];
}

export function appendToLedger(path: string, events: LedgerEvent[], now: Date): void {
  if (!events.length) return;
  ensurePrivateFolder(dirname(path));
  const lines = events.map((event) => JSON.stringify({ version: LEDGER_VERSION, at: now, ...event }));
  // The opening line break parts these events from half a line that a killed writer may have left.
  appendFileSync(path, `\n${lines.join('\n')}`, { flush: true, mode: 0o600 });
}

export function readLedger(path: string): Ledger {
  const ledger: Ledger = {
    lessons: new Map(),
    approved: new Set(),
    consents: new Map(),
    modelled: new Map(),
    merges: [],
  };
  for (const line of readIfPresent(path)?.split('\n') ?? []) {
    const event = line && parseJson(line);
    if (!isObject(event)) continue;
    if (Number(event.version) > LEDGER_VERSION) throw newerFormat(path);
    apply(ledger, event as LedgerEvent);
  }
  return ledger;
}

function apply(ledger: Ledger, event: LedgerEvent): void {
  if (event.type === 'consent') return void ledger.consents.set(event.question, event.granted);
  if (event.type === 'modelled') return void ledger.modelled.set(event.session, event);
  if (event.type === 'merged') return void ledger.merges.push(event.merges);
  if (event.type === 'unmerged') return void ledger.merges.pop();
  const lesson = ledger.lessons.get(event.fingerprint) ?? { used: new Set(), evidence: [], dismissed: false };
  ledger.lessons.set(event.fingerprint, lesson);
  switch (event.type) {
    case 'learnt':
      for (const id of event.evidence) lesson.used.add(id);
      lesson.wording = event.wording ?? lesson.wording;
      break;
    case 'strengthened':
      lesson.evidence = mergeEvidence(lesson.evidence, event.evidence);
      break;
    case 'contradicted':
      lesson.contradiction = { date: event.date, overruled: false };
      break;
    case 'approved':
      ledger.approved.add(event.wording);
      if (lesson.contradiction) lesson.contradiction.overruled = true;
      break;
    case 'dismissed':
    case 'restored':
      lesson.dismissed = event.type === 'dismissed';
  }
}
