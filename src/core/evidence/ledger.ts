// What this user's machine knows about a store and can't rebuild. It is only ever appended to.
import { appendToJournal, readJournal } from '../system/journal';
import { sumEffectiveness, withVerdict, type Verdict } from '../tips/effectiveness';
import { mergeEvidence, type Effectiveness, type Evidence, type Status } from '../tips/tip';

const LEDGER_VERSION = 1;

export type LedgerEvent =
  /** This evidence has been used, and, with `wording`, the learner itself wrote the tip in these words. */
  | { type: 'learnt'; fingerprint: string; evidence: string[]; wording?: string }
  /** More evidence for a shared tip, whose file the background must leave alone. */
  | { type: 'strengthened'; fingerprint: string; evidence: Evidence[] }
  /** What the tip calls a mistake was seen to work on `date`. */
  | { type: 'contradicted'; fingerprint: string; date: string }
  | ({ type: 'superseded'; fingerprint: string } & Supersession)
  /** More evidence has taken back a supersession, or the grounds for a tip, which may be learnt again. */
  | { type: 'reinstated' | 'unlearnt'; fingerprint: string }
  | { type: 'approved'; fingerprint: string; wording: string }
  /** An agent's own word on a tip that it was given. */
  | { type: 'reported'; fingerprint: string; agent: string; verdict: Verdict; at?: string }
  | { type: 'dismissed' | 'restored'; fingerprint: string }
  /** A model has read this session up to `step`, when its file had this stamp. */
  | { type: 'modelled'; session: string; stamp: string; step: number }
  | { type: 'merged'; merges: Merge[] }
  | { type: 'unmerged' }
  /** This user wants the guard with this `guardHash`. */
  | { type: 'guarded'; hash: string }
  | { type: 'consent'; question: string; granted: boolean };

/** Tips made into one: the survivor's id first, their status, and the hash of the wording that they were given. */
export interface Merge {
  ids: string[];
  status: Status;
  wording: string;
}

/** The evidence turned on `date`. `by` is the fingerprint of the tip that came next. */
export interface Supersession {
  by: string;
  date: string;
  because: string;
}

export interface Lesson {
  used: Set<string>;
  wording?: string;
  evidence: Evidence[];
  contradiction?: { date: string; overruled: boolean };
  supersession?: Supersession & { overruled?: boolean };
  dismissed: boolean;
  reported?: Effectiveness;
  /** A person has approved it, or has brought it back from the archive. */
  approved?: true;
  restored?: true;
}

export interface Ledger {
  lessons: Map<string, Lesson>;
  /** Hashes of the wordings and the guards that this user has approved. */
  approved: Set<string>;
  consents: Map<string, boolean>;
  modelled: Map<string, { stamp: string; step: number }>;
  /** The consolidations that have not been undone, oldest first. */
  merges: Merge[][];
}

export function appendToLedger(path: string, events: LedgerEvent[], now: Date): void {
  const records = events.map((event) => ({ at: now, ...event }));
  appendToJournal(path, LEDGER_VERSION, records, { flush: true });
}

export function readLedger(path: string): Ledger {
  const ledger: Ledger = {
    lessons: new Map(),
    approved: new Set(),
    consents: new Map(),
    modelled: new Map(),
    merges: [],
  };
  for (const event of readJournal<LedgerEvent>(path, LEDGER_VERSION)) apply(ledger, event);
  return ledger;
}

function apply(ledger: Ledger, event: LedgerEvent): void {
  if (event.type === 'consent') return void ledger.consents.set(event.question, event.granted);
  if (event.type === 'guarded') return void ledger.approved.add(event.hash);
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
    case 'superseded':
      lesson.supersession = { by: event.by, date: event.date, because: event.because };
      break;
    case 'reinstated':
      lesson.supersession = undefined;
      break;
    case 'unlearnt':
      lesson.used.clear();
      break;
    case 'approved':
      if (lesson.supersession) lesson.supersession.overruled = true;
      ledger.approved.add(event.wording);
      lesson.approved = true;
      if (lesson.contradiction) lesson.contradiction.overruled = true;
      break;
    case 'reported':
      lesson.reported = withVerdict(lesson.reported ?? sumEffectiveness([]), event.verdict, new Date(event.at ?? 0));
      break;
    case 'dismissed':
    case 'restored':
      lesson.dismissed = event.type === 'dismissed';
      if (!lesson.dismissed) lesson.restored = true;
  }
}
