import type { Stage } from '../../text/shell';
import { isCall, type Call } from '../../transcripts/session';
import { changesFiles, purposeOf } from '../commands';
import { causeOfFailure, culpritOf, isNotable } from '../failures';
import { failed, LOOK_AHEAD, nextCalls, stagesIn, succeeded, type Moment } from '../moment';
import { outlineOf } from '../outline';

export type SessionOutcome = 'clean_success' | 'inefficient_success' | 'recovery' | 'failure' | 'unknown';

/** Running totals, from which the outcome follows without keeping the steps. */
export interface Tally {
  calls: number;
  withResults: number;
  failed: number;
  reportedErrors: number;
  /** Failures other than empty searches and slips with the agent's own tools. */
  notable: number;
  wastedCalls: number;
  wastedTokens: number;
  /** Calls since the last notable failure that nothing put right; absent if there is none. */
  sinceUnresolved?: number;
  lastCheckFailed: boolean;
}

/** The usual rule of thumb. Transcripts report tokens per request, not per call. */
const CHARACTERS_PER_TOKEN = 4;
/** A session that ends this soon after a failure has ended on it. */
const CLOSING_CALLS = 2;
const INEFFICIENT = { calls: 3, share: 0.1 };

export function emptyTally(): Tally {
  return {
    calls: 0,
    withResults: 0,
    failed: 0,
    reportedErrors: 0,
    notable: 0,
    wastedCalls: 0,
    wastedTokens: 0,
    lastCheckFailed: false,
  };
}

export function tokensOf(call: Call): number {
  return Math.round(call.size / CHARACTERS_PER_TOKEN);
}

/** The later call that did what this failed one set out to do. */
export function recoveryOf(moment: Moment): Call | undefined {
  const { step } = moment;
  const stage = culpritOf(step) ?? stagesIn(step).at(-1);
  const purpose = stage && purposeOf(stage);
  // Parsing every later command would show in the time of an import.
  const maySuit = ({ program, args }: Stage, call: Call): boolean =>
    [program, args.at(-1) ?? program].some((word) => call.command?.includes(word)) ||
    purpose === 'install' ||
    (purpose !== undefined && outlineOf(call).runsCheck);
  const sameAim = (call: Call): boolean =>
    stage
      ? maySuit(stage, call) &&
        stagesIn(call).some(
          (next) =>
            next.name === stage.name ||
            (purpose !== undefined && purposeOf(next) === purpose) ||
            (next.program !== stage.program &&
              next.args.length > 0 &&
              stage.args.join(' ').endsWith(next.args.join(' '))),
        )
      : call.tool === step.tool;
  return nextCalls(moment, LOOK_AHEAD).find((call) => succeeded(call) && sameAim(call));
}

/** The earlier read or search that this one repeats, with nothing changed in between. */
export function repeatOf(moment: Moment): Call | undefined {
  const { step } = moment;
  if (step.action !== 'read' && step.action !== 'search') return undefined;
  const calls = moment.before.filter(isCall);
  const same = (call: Call): boolean =>
    call.tool === step.tool && call.size === step.size && JSON.stringify(call.input) === JSON.stringify(step.input);
  const position = calls.findLastIndex(same);
  return position >= 0 && !calls.slice(position).some(changesFiles) ? calls[position] : undefined;
}

/** A check that finds a fault has done its job. Any other failure, and any repeat, bought nothing. */
export function isWasted(moment: Moment): boolean {
  const { step } = moment;
  if (step.outcome.kind === 'rejected') return step.outcome.by === 'policy';
  return failed(step) ? !['code', 'no match'].includes(causeOfFailure(step)) : repeatOf(moment) !== undefined;
}

export function addToTally(tally: Tally, moment: Moment): void {
  const { step } = moment;
  tally.calls++;
  tally.withResults += Number(step.outcome.kind !== 'unknown');
  tally.failed += Number(failed(step));
  tally.reportedErrors += Number(step.reportedError);
  if (isWasted(moment)) {
    tally.wastedCalls++;
    tally.wastedTokens += tokensOf(step);
  }
  if (tally.sinceUnresolved !== undefined) tally.sinceUnresolved++;
  if (isNotable(step)) {
    tally.notable++;
    if (!recoveryOf(moment)) tally.sinceUnresolved = 0;
  }
  if ((failed(step) || succeeded(step)) && outlineOf(step).runsCheck) tally.lastCheckFailed = failed(step);
  // Work that got committed was good enough for whoever was there.
  if (succeeded(step) && outlineOf(step).commits) tally.lastCheckFailed = false;
}

export function outcomeOf(tally: Tally): SessionOutcome {
  if (!tally.withResults) return 'unknown';
  if (tally.lastCheckFailed || (tally.sinceUnresolved ?? Infinity) < CLOSING_CALLS) return 'failure';
  if (tally.notable) return 'recovery';
  const wasteful = tally.wastedCalls >= INEFFICIENT.calls && tally.wastedCalls >= INEFFICIENT.share * tally.calls;
  return wasteful ? 'inefficient_success' : 'clean_success';
}
