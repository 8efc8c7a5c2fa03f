// What put a failed command right, read from the calls that follow it.
import { flagsOf, isViewer, textOf, type Stage } from '../text/shell';
import { isCall, type Call } from '../transcripts/session';
import { changesFiles, isCheck, isInlineScript, isProbe, purposeOf, sameCommand, workIn } from './commands';
import { attemptsIn, laterSuccess, nextCalls, stagesIn, succeeded, type Moment } from './moment';

export type Fix =
  /** The same command passed once an earlier one had been run in another way. */
  | { kind: 'redone'; stage: Stage; earlier: Stage; added: string[] }
  /** The same command passed after one other. */
  | { kind: 'remedy'; stage: Stage }
  /** The command passed with a few words changed. */
  | { kind: 'changed'; stage: Stage; added: string[]; removed: string[] }
  /** Another command of the same program took its place. */
  | { kind: 'replaced'; stage: Stage };

/** With more words changed than this, it is another command and not a correction. */
const FEW_WORDS = 4;

export function difference(from: Stage, to: Stage): { added: string[]; removed: string[] } {
  return {
    added: to.words.filter((word) => !from.words.includes(word)),
    removed: from.words.filter((word) => !to.words.includes(word)),
  };
}

/** Undefined where files were edited on the way: then the edit may be what helped. */
export function findFix(moment: Moment, failing: Stage): Fix | undefined {
  const calls = nextCalls(moment);
  const firstEdit = calls.findIndex(changesFiles);
  const within = firstEdit < 0 ? calls.length : firstEdit;
  const again = laterSuccess(moment, (stage) => sameCommand(stage, failing), within);
  const changed = laterSuccess(moment, (stage) => isCorrection(failing, stage), Math.min(within, 3));
  if (changed && (!again || changed.call.index < again.call.index)) {
    const quiet = workBefore(calls, changed.call, changed.stage).every((stage) => stage.name === failing.name);
    return quiet ? { kind: 'changed', stage: changed.stage, ...difference(failing, changed.stage) } : undefined;
  }
  if (again)
    return fixBetween(
      moment,
      workBefore(calls, again.call, again.stage).filter((stage) => !sameCommand(stage, failing)),
    );
  const other = laterSuccess(
    moment,
    (stage, call) => stage.program === failing.program && stage.name !== failing.name && isWrite(stage, call),
    2,
  );
  return other && failing.subcommand.length ? { kind: 'replaced', stage: other.stage } : undefined;
}

function isWrite(stage: Stage, call: Call): boolean {
  return (
    !isProbe(stage) && (workIn(call).includes(stage) || flagsOf(stage).some((flag) => /^(?:-X|--method)$/.test(flag)))
  );
}

/** The same aim, with a variable, a runner or a flag changed. Other operands would make it another job. */
function isCorrection(failing: Stage, next: Stage): boolean {
  if (isProbe(next) || isViewer(next) || isInlineScript(next)) return false;
  const { added, removed } = difference(failing, next);
  if (!added.length && !removed.length) return false;
  if (added.length + removed.length > FEW_WORDS) return false;
  const otherRunner =
    next.program !== failing.program && (purposeOf(failing) ? purposeOf(next) === purposeOf(failing) : !removed.length);
  const prefixed = !removed.length && textOf(next).endsWith(` ${textOf(failing)}`);
  const options = [...added, ...removed].some((word) => /^-|^\w+=/.test(word));
  return (
    otherRunner ||
    prefixed ||
    (next.name === failing.name && options && removed.filter((word) => !word.startsWith('-')).length <= 1)
  );
}

/** The commands that did something, from just after the failure up to the given one. */
function workBefore(calls: Call[], call: Call, stage: Stage): Stage[] {
  const earlier = calls.slice(0, calls.indexOf(call)).filter(succeeded).flatMap(workIn);
  const sameLine = workIn(call).filter((each) => stagesIn(call).indexOf(each) < stagesIn(call).indexOf(stage));
  return [...earlier, ...sameLine].filter((each) => !isProbe(each));
}

function fixBetween(moment: Moment, between: Stage[]): Fix | undefined {
  const before = attemptsIn(moment.before.filter(isCall).filter(succeeded)).reverse();
  for (const stage of between) {
    for (const { stage: earlier } of before) {
      const { added, removed } = difference(earlier, stage);
      const redone =
        earlier.program === stage.program &&
        earlier.words.length >= 3 &&
        removed.length <= 1 &&
        earlier.subcommand.every((word) => stage.args.includes(word));
      if (redone && added.some((word) => /^-|=/.test(word))) return { kind: 'redone', stage, earlier, added };
    }
  }
  // Running another check repairs nothing, unless it is one that rewrites files or builds.
  const remedies = between.filter(
    (stage) =>
      !isCheck(stage) ||
      purposeOf(stage) === 'build' ||
      /fix|fmt|format|write|-w\b|db|gen|setup|prepare/.test(stage.words.join(' ')),
  );
  const [stage] = remedies;
  return stage && new Set(remedies.map(({ name }) => name)).size === 1 ? { kind: 'remedy', stage } : undefined;
}
