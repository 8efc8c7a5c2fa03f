import { errorLine } from '../text/errors';
import { stagesOf, type Stage } from '../text/shell';
import { isCall, type Call, type SessionHeader, type Step } from '../transcripts/session';

/** A step is judged by this many steps before and after it, and no more. That is what lets a transcript stream. */
export const LOOK_BACK = 32;
export const LOOK_AHEAD = 48;

/** A step with its surroundings. */
export interface Moment<S extends Step = Call> {
  step: S;
  session: SessionHeader;
  /** Oldest first. */
  before: Step[];
  after: Step[];
}

export function momentAt(steps: Step[], position: number, session: SessionHeader): Moment<Step> {
  return {
    step: steps[position] as Step,
    session,
    before: steps.slice(Math.max(0, position - LOOK_BACK), position),
    after: steps.slice(position + 1, position + 1 + LOOK_AHEAD),
  };
}

const parsed = new WeakMap<Call, Stage[]>();

/** Empty for a call that is not a shell command. */
export function stagesIn(call: Call): Stage[] {
  if (call.command === undefined) return [];
  const stages = parsed.get(call) ?? stagesOf(call.command);
  parsed.set(call, stages);
  return stages;
}

export const succeeded = (call: Call): boolean => call.outcome.kind === 'succeeded';
export const failed = (call: Call): boolean => call.outcome.kind === 'failed';

export function errorOf(call: Call): string {
  return errorLine(call.output);
}

/** A fix that comes later than this is as likely to be other work. */
const CALLS_TO_A_FIX = 10;

export function nextCalls({ after }: Moment<Step>, count = CALLS_TO_A_FIX): Call[] {
  return after.filter(isCall).slice(0, count);
}

export interface Attempt {
  call: Call;
  stage: Stage;
}

export function attemptsIn(calls: Call[]): Attempt[] {
  return calls.flatMap((call) => stagesIn(call).map((stage) => ({ call, stage })));
}

/** The first command after this moment that passed the test and worked. */
export function laterSuccess(
  moment: Moment<Step>,
  test: (stage: Stage, call: Call) => boolean,
  within?: number,
): Attempt | undefined {
  return attemptsIn(nextCalls(moment, within).filter(succeeded)).find(({ stage, call }) => test(stage, call));
}
