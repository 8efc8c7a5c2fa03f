import { errorLine } from '../text/errors';
import { weaklyMemoised } from '../text/memo';
import { stagesOf, type Stage } from '../text/shell';
import { isCall, type Call, type Outcome, type SessionHeader, type Step } from '../transcripts/session';

/** A step is judged by this many steps before and after it, and no more. That is what lets a transcript stream. */
export const LOOK_BACK = 24;
export const LOOK_AHEAD = 40;

/** A step with its surroundings. */
export interface Moment<S extends Step = Call> {
  step: S;
  session: SessionHeader;
  /** Oldest first. */
  before: Step[];
  after: Step[];
}

/** Most steps are never looked round, so their surroundings are cut out only when asked for. */
class LazyMoment<S extends Step> implements Moment<S> {
  constructor(
    readonly step: S,
    readonly session: SessionHeader,
    private readonly steps: Step[],
    private readonly position: number,
  ) {}

  get before(): Step[] {
    return this.steps.slice(Math.max(0, this.position - LOOK_BACK), this.position);
  }

  get after(): Step[] {
    return this.steps.slice(this.position + 1, this.position + 1 + LOOK_AHEAD);
  }
}

/** `step` is `steps[position]`. */
export function momentAt<S extends Step>(step: S, steps: Step[], position: number, session: SessionHeader): Moment<S> {
  return new LazyMoment(step, session, steps, position);
}

/** Several rules ask the same of one call. It is worked out once for each result that the call gets. */
export function perCall<T>(compute: (call: Call) => T): (call: Call) => T {
  const known = new WeakMap<Call, { outcome: Outcome; value: T }>();
  return (call) => {
    let entry = known.get(call);
    if (entry?.outcome !== call.outcome) known.set(call, (entry = { outcome: call.outcome, value: compute(call) }));
    return entry.value;
  };
}

/** Empty for a call that is not a shell command. */
export const stagesIn = weaklyMemoised(({ command }: Call): Stage[] =>
  command === undefined ? [] : stagesOf(command),
);

export const succeeded = (call: Call): boolean => call.outcome.kind === 'succeeded';
export const failed = (call: Call): boolean => call.outcome.kind === 'failed';

export const errorOf = perCall((call) => errorLine(call.output));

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
