// From each failure back to its cause and on to its recovery, as far as the calls themselves show.
import { signatureOf } from '../../text/errors';
import { code, oneLine } from '../../text/phrases';
import { textOf } from '../../text/shell';
import { describeCall, isCall, type Call, type Session } from '../../transcripts/session';
import { changesFiles } from '../commands';
import { portable } from '../examples';
import { causeOfFailure, culpritOf, isNotable, type Cause } from '../failures';
import { findFix } from '../fixes';
import { errorOf, momentAt, stagesIn, type Moment } from '../moment';
import { spotCall } from '../observe';
import { RULES } from '../rules';
import { recoveryOf } from './outcome';

export interface Chain {
  /** The same failure, until it is put right. */
  failures: [Call, ...Call[]];
  cause: Call;
  explanation: string;
  recovery?: Call;
  method?: string;
}

const EXPLANATIONS: Record<Cause, string> = {
  'no match': 'A search found nothing.',
  'tool misuse': "The agent's own tool was misused.",
  outage: 'A passing outage or a time-out.',
  path: 'A path was guessed and does not exist.',
  state: 'The repository or a service was not in the state that was assumed.',
  code: 'A check found a fault in the code.',
  other: 'The command failed.',
};

export function momentsOfCalls(session: Session): Moment[] {
  return session.steps.flatMap((step, position) =>
    isCall(step) ? momentAt(step, session.steps, position, session) : [],
  );
}

export function chainsOf(moments: Moment[]): Chain[] {
  const chains: Chain[] = [];
  const open = new Map<string, Chain>();
  for (const moment of moments.filter(({ step }) => isNotable(step))) {
    const { step } = moment;
    const stage = culpritOf(step);
    const key = `${stage?.program ?? step.tool} ${causeOfFailure(step) === 'code' ? stage?.args.join(' ') : signatureOf(errorOf(step))}`;
    const earlier = open.get(key);
    if (earlier?.recovery && earlier.recovery.index > step.index) {
      earlier.failures.push(step);
    } else {
      const chain = chainFrom(moment);
      chains.push(chain);
      open.set(key, chain);
    }
  }
  return chains;
}

function chainFrom(moment: Moment): Chain {
  const { step, before, after, session } = moment;
  const show = (text: string): string => code(oneLine(portable(text, session.cwd), 100));
  const stage = culpritOf(step);
  const kind = causeOfFailure(step);
  const fix = stage && findFix(moment, stage);
  const recovery = recoveryOf(moment) ?? after.filter(isCall).find((call) => fix && stagesIn(call).includes(fix.stage));
  const [spotted] = spotCall(moment).filter(({ rule, needs }) => needs === 1 || rule !== 'repair');
  const lesson = spotted && RULES.get(spotted.rule)?.write(spotted.facts, [spotted.facts]).content;
  const earlier = before.filter(isCall);
  const cause =
    fix?.kind === 'redone'
      ? earlier.find((call) => stagesIn(call).includes(fix.earlier))
      : kind === 'code' && !lesson
        ? earlier.findLast(changesFiles)
        : undefined;
  const edits = after.filter(isCall).filter((call) => recovery && call.index < recovery.index && changesFiles(call));
  const method = fix
    ? `Ran ${show(textOf(fix.stage))}`
    : edits.length
      ? `Edited, then ran ${show(describeCall(recovery ?? step))}`
      : recovery && `Ran ${show(describeCall(recovery))}`;
  return {
    failures: [step],
    cause: cause ?? step,
    explanation: lesson ?? (step.outcome.kind === 'rejected' ? 'A hook refused the call.' : EXPLANATIONS[kind]),
    recovery,
    method: recovery && method,
  };
}
