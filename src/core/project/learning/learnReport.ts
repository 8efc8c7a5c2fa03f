// What a run of learning tells its caller.
import { outcomeOf, type SessionOutcome } from '../../learning/analysis/outcome';
import { commonestFirst } from '../../text/collections';
import { countOnce, sessionTotal } from '../sessions/copies';
import { type Transcript } from '../sessions/history';
import type { ModelReport } from './modelLearning';
import { type Saved } from './saveLessons';
import { recurringFailures, type RecurringFailure } from '../sessions/sessions';
import type { Superseded } from '../topics/settle';
import type { Unreadable } from './readInputs';

export interface LearnReport extends Saved {
  /** Totals over all the inputs that could be read, changed or not. */
  files: number;
  sessions: number;
  agents: string[];
  calls: number;
  failedCalls: number;
  /** Lines of JSON lines that were passed over. */
  damagedLines: number;
  /** Of the one session, where there is only one. */
  outcome?: SessionOutcome;
  /** How many inputs had anything new in them. */
  changed: number;
  /** Agents whose transcripts hold no results. */
  blindAgents: string[];
  unreadable: Unreadable[];
  failures: RecurringFailure[];
  model?: ModelReport;
  /** Tips that these inputs have put out of date. */
  superseded?: Superseded[];
}

const REPORTED_FAILURES = 5;

export function totalsOf(
  entries: [key: string, transcript: Transcript][],
): Omit<LearnReport, keyof Saved | 'model' | 'files' | 'changed' | 'unreadable'> {
  const agents = (some: Transcript[]): string[] =>
    commonestFirst(some, ({ header }) => header.agent).map(([{ header }]) => header.agent);
  const counted = countOnce(entries);
  const sessions = counted.sessions.map(({ transcript }) => transcript);
  const [only] = sessions;
  return {
    sessions: sessionTotal(counted),
    agents: agents(sessions),
    blindAgents: agents(sessions.filter(({ header }) => !header.recordsResults)),
    calls: counted.sessions.reduce((sum, { tally }) => sum + tally.calls, 0),
    failedCalls: counted.sessions.reduce((sum, { tally }) => sum + tally.failed, 0),
    damagedLines: sessions.reduce((sum, { header }) => sum + (header.damagedLines ?? 0), 0),
    outcome: only && sessions.length === 1 ? outcomeOf(only.tally) : undefined,
    failures: recurringFailures(entries.map(([, transcript]) => transcript)).slice(0, REPORTED_FAILURES),
  };
}
