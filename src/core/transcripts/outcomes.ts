import { showsOwnError } from '../text/errors';
import type { Call, Outcome } from './session';

/** A call's result as its format records it. */
export interface Result {
  output: string;
  /** The length of an output that was left unread. */
  size?: number;
  /** The format's own error flag. Leave it and `exitCode` out where the format has neither: the text then decides. */
  isError?: boolean;
  exitCode?: number;
  /** Only where the format says outright that the call was rejected, cancelled or is still running. */
  outcome?: Outcome;
}

// A harness writes these in place of a result. They are matched at the start, where a command's output can't be.
const NOT_RUN: [RegExp, Outcome][] = [
  [
    /^(?:The user (?:doesn't want to|denied|rejected|declined|chose to skip)|User (?:rejected|denied|declined|chose not)|(?:Execution d|D)eclined by user|(?:exec command|patch|Tool (?:call|use)(?: was)?) rejected by (?:the )?user|Permission (?:to use|for this) .{0,300}(?:denied|rejected)|Claude requested permissions|This command requires approval)/is,
    { kind: 'rejected', by: 'user' },
  ],
  [
    /^(?:Hook \S+ denied|PreToolUse:\S+ (?:hook|\[)|Command blocked by|Blocked(?: by \S+ hook)?: |Tool execution (?:blocked|denied by policy)|Denied by \S+ hook|The user has specified a rule|Command denied: |Access to .{1,300} is blocked by)/,
    { kind: 'rejected', by: 'policy' },
  ],
  [
    /^(?:\[Request interrupted|Sibling tool call errored|Cancelled: parallel|(?:\[?Operation|Command|Tool (?:call|execution)) (?:was )?(?:[cC]ancell?ed|aborted)|aborted(?: by user|$)|Interrupted by user|Skipp(?:ed|ing tool) due to|Command interrupted|Tool \[\w+\] was not executed|\S+ is temporarily unavailable)/,
    { kind: 'cancelled' },
  ],
];

const IN_BACKGROUND = /^Command (?:(?:is )?running in (?:the )?background|moved to background|is still running)/;

/** How tools other than a shell say that they failed, in formats that have no flag for it. */
const TOOL_FAULT =
  /^\s*(?:Error(?::| executing)|ERROR(?::| while)|The tool execution failed|String replacement failed|Applying patch failed|Your proposed edit has introduced|Ran into \[Errno)/;

/** Only the last command's status is reported, so after `|`, `;` or `||` a zero does not prove success. */
const MAY_HIDE_STATUS = /[|;\n]/;

export function outcomeOf(call: Call, { output, isError, exitCode, outcome }: Result): Outcome {
  if (outcome) return outcome;
  if (exitCode) return { kind: 'failed', exitCode };
  const recorded = isError !== undefined || exitCode !== undefined;
  if (isError || !recorded) {
    const opening = output.trimStart().slice(0, 400);
    const notRun = NOT_RUN.find(([pattern]) => pattern.test(opening));
    if (notRun) return notRun[1];
  }
  if (isError) return { kind: 'failed' };
  if (call.command === undefined) return { kind: !recorded && TOOL_FAULT.test(output) ? 'failed' : 'succeeded' };
  if (IN_BACKGROUND.test(output)) return { kind: 'unknown' };
  const inDoubt = !recorded || MAY_HIDE_STATUS.test(call.command);
  return inDoubt && showsOwnError(call.command, output) ? { kind: 'failed' } : { kind: 'succeeded' };
}
