// What a note is made of. It is plain data, and nothing in it depends on when or in which order sessions were read.
import type { Candidate } from '../learning/distil';
import { compareText, uniqueBy } from '../text/collections';
import { hashOf } from '../text/hash';
import type { Evidence, Tip } from '../tips/tip';

/** A sentence and what bears it out. One with no source is never shown. */
export interface Sourced {
  text: string;
  sources: Evidence[];
  /** Set where `text` quotes prose, which can carry anything: what an agent is told in its place. */
  gist?: string;
}

/** A stretch of time in which one position was held. */
export interface Period extends Sourced {
  /** The first and last time that it was seen to hold. Empty for a tip with no date. */
  from: string;
  to: string;
  /** What ended the period before. Only the first has none. */
  cause?: Sourced;
  /** Of the tip that states this position. */
  fingerprint?: string;
  /** Its words may tell an agent what to do, so they wait for a person. */
  unreviewed?: boolean;
  /** The same in a model's words. */
  summary?: Sourced[];
}

/** One question, and the answers that it has had, oldest first. */
export interface Thread {
  subject: string;
  periods: Period[];
}

export interface Topic {
  /** Of its file, without `.md`. */
  name: string;
  title: string;
  threads: Thread[];
  /** The best supported of the tips in use that no thread covers. */
  tips: Sourced[];
  tipCount: number;
  /** Wordings that were merged into those tips. */
  revisions: Sourced[];
  /** Statements that count for nothing, each with the reason. They are for people only. */
  setAside: Sourced[];
  /** What its tips are about, for looking it up. */
  terms: string;
}

/** A thread, with what it means for the store. */
export interface Finding {
  topic: string;
  thread: Thread;
  /** The tips that state its positions. */
  candidates: Candidate[];
  /** By fingerprint: each tip whose time is over, and the one that came next. */
  superseded: { fingerprint: string; by: string; date: string; because: string }[];
}

/** The domain of the tips that state a view. */
export const VIEWS = 'project';

export const dayOf = (time: string): string => time.slice(0, 10) || 'undated';

export function changesIn({ threads }: Pick<Topic, 'threads'>): number {
  return threads.reduce((sum, { periods }) => sum + periods.length - 1, 0);
}

export function inOrder(a: Evidence, b: Evidence): number {
  return compareText(a.date, b.date) || compareText(a.session, b.session) || a.step - b.step;
}

/** The first and the last, which are enough to check a period's dates. */
export function endsOf(evidence: Evidence[]): Evidence[] {
  return uniqueBy([...evidence.slice(0, 1), ...evidence.slice(-1)], ({ id }) => id);
}

/** `evidence` is oldest first. */
export function periodOf(text: string, evidence: Evidence[], cause?: Sourced): Period {
  return { text, from: evidence[0]?.date ?? '', to: evidence.at(-1)?.date ?? '', sources: endsOf(evidence), cause };
}

/** A tip that came from no session is its own source. */
export function sourcesOf({ id, evidence, created = '' }: Tip): Evidence[] {
  return evidence.length ? evidence : [{ id, session: '', step: 0, date: created, excerpt: '' }];
}

const MAX_NAME = 60;

/** Safe as a file name everywhere. A title that can't be told from it gets a hash too. */
export function nameOf(title: string): string {
  const plain = title.replace(/[^a-z\d]+/g, '-').replace(/^-|-$/g, '');
  const exact = plain.replaceAll('-', ' ') === title && !/^(?:con|prn|aux|nul|(?:com|lpt)\d|)$/.test(plain);
  return exact && plain.length <= MAX_NAME
    ? plain
    : `${plain.slice(0, MAX_NAME) || 'topic'}-${hashOf(title).slice(0, 6)}`;
}
