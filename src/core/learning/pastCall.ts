import type { PastCall } from '../foresight/trail';
import { HERE_DOCUMENT } from '../text/shell';
import type { Call } from '../transcripts/session';
import { isWasted, recoveryOf, tokensOf } from './analysis/outcome';
import { mayHideFailure } from './commands';
import { isNotable } from './failures';
import { errorOf, failed, nextCalls, type Moment } from './moment';

const LONG_COMMAND = 240;
const LONG_QUOTE = /\\.|'[^']*'|"(?:[^"\\]|\\[^])*"/g;
const KEPT_QUOTE = 120;
const KEPT_ARGUMENT = /path$|^(?:target_)?file$|^skill$|agent_type$/i;

/** Messages and scripts are most of a long command, and no trigger looks into them. */
function shortened(command: string): string {
  if (command.length < LONG_COMMAND) return command;
  return command
    .replace(HERE_DOCUMENT, '$3')
    .replace(LONG_QUOTE, (quoted) => (quoted.length < KEPT_QUOTE ? quoted : quoted.includes('\n') ? "'…\n'" : "'…'"));
}

export function pastCallOf(moment: Moment, time: string, evidence: string | undefined): PastCall {
  const { step, session } = moment;
  const { tool, action, command, input, cwd, outcome, afterTips } = step;
  const kept = input && Object.entries(input).filter(([name]) => KEPT_ARGUMENT.test(name));
  return {
    step: step.index,
    time,
    tool,
    action,
    command: command && shortened(command),
    input: kept?.length ? Object.fromEntries(kept) : undefined,
    cwd: cwd === session.cwd ? undefined : cwd,
    result: outcome.kind === 'succeeded' && mayHideFailure(step) ? 'unknown' : outcome.kind,
    afterTips,
    evidence,
    failure: isNotable(step) || (evidence && failed(step)) ? failureAt(moment) : undefined,
  };
}

function failureAt(moment: Moment): PastCall['failure'] {
  const mistake = isWasted(moment);
  const next = nextCalls(moment);
  // What follows a check that found a fault is the work of mending it, which was due in any case.
  const lost: Call[] = [
    moment.step,
    ...(mistake ? next.slice(0, Math.max(0, next.indexOf(recoveryOf(moment) as Call))) : []),
  ];
  return {
    error: errorOf(moment.step),
    mistake,
    lostCalls: lost.length,
    lostTokens: lost.reduce((sum, call) => sum + tokensOf(call), 0),
  };
}
