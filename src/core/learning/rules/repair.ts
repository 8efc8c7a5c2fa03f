// Any other failed command. With no knowledge of the error, the fix or the recurrence has to carry the lesson.
import { signatureOf } from '../../text/errors';
import { code } from '../../text/phrases';
import { flagsOf, isMultiline, type Stage } from '../../text/shell';
import type { Draft } from '../../tips/tip';
import { exactForm, isInlineScript, isProbe, purposeOf } from '../commands';
import { exampleOf, matchOf, portable, programIn, quote } from '../examples';
import { causeOfFailure, culpritOf } from '../failures';
import { findFix, type Fix } from '../fixes';
import { errorOf, type Moment } from '../moment';
import { unvouched } from '../planted';
import { quotable } from '../quoting';
import type { Rule, Spotted } from '../rule';

type RepairFacts = {
  kind: Fix['kind'] | 'cure' | 'script' | 'recurs';
  name: string;
  command: string;
  error: string;
  fix?: string;
  earlier?: string;
  /** The words that a correction put in, and those it took out. */
  added?: string;
  removed?: string;
  flag?: string;
  multiline?: string;
};

/** `python` and `python3` fail alike. */
export function repairLesson(stage: Stage, signature: string): string {
  return `${stage.name.replace(/^(\S+?)[\d.]+(?= |$)/, '$1')}: ${signature}`;
}

/** Errors of a throwaway script that are about the machine: a missing library, an encoding, a shim that mangles it. */
const SCRIPT_ENVIRONMENT =
  /No module named|Cannot find (?:module|package) '[^./]|Unicode(?:En|De)codeError|IndentationError: unexpected indent/;

function spotScript(stage: Stage, facts: RepairFacts): Spotted<RepairFacts> | undefined {
  if (!SCRIPT_ENVIRONMENT.test(facts.error)) return undefined;
  const mangled = facts.error.includes('Indentation');
  const multiline = mangled && isMultiline(stage) ? 'yes' : undefined;
  if (mangled && !multiline) return undefined;
  return {
    lesson: repairLesson(stage, /module|package/i.test(facts.error) ? facts.error : signatureOf(facts.error)),
    facts: { ...facts, kind: 'script', flag: flagsOf(stage)[0], multiline },
    needs: 2,
    form: multiline && exactForm(stage),
  };
}

/** Whether one sighting shows that this fix, and not chance, is what helped. */
function isConclusive(fix: Fix, { step }: Moment): boolean {
  // The earlier command made something that the failing one used.
  if (fix.kind === 'redone')
    return fix.earlier.args.some(
      (arg) => /\w[/:.]\w/.test(arg) && fix.stage.args.includes(arg) && step.command?.includes(arg),
    );
  // An install removes its own cause, so it matters only if it has to be done again and again.
  if (fix.kind === 'remedy')
    return (
      purposeOf(fix.stage) !== 'install' &&
      fix.stage.name.includes(' ') &&
      step.output.includes(fix.stage.args.slice(-2).join(' '))
    );
  if (fix.kind === 'replaced') return false;
  const onlyPrefixed = !fix.removed.length && fix.stage.words.slice(0, fix.added.length).join() === fix.added.join();
  const hints = step.output.split(/^usage:/im)[0] ?? '';
  return (
    onlyPrefixed ||
    fix.added.some((word) => word.length > 2 && !/^\d/.test(word) && hints.includes(word.split('=')[0] ?? word))
  );
}

function optionsIn(words: string[]): string {
  return words.flatMap((word) => /^-[\w-]+|^\w+(?==)/.exec(word) ?? []).join(' ');
}

function fixKey(fix: Fix): string {
  return `${fix.kind} ${fix.stage.name} ${'added' in fix ? optionsIn(fix.added) : ''}`;
}

export const repair: Rule<RepairFacts> = {
  name: 'repair',
  guessesFix: true,

  spot(moment) {
    const { step, session } = moment;
    const stage = culpritOf(step);
    const cause = causeOfFailure(step);
    if (!stage || isProbe(stage) || (cause !== 'code' && cause !== 'other')) return undefined;
    const error = portable(errorOf(step), session.cwd);
    const facts: RepairFacts = { kind: 'recurs', name: stage.name, command: exampleOf(stage, session.cwd), error };
    if (isInlineScript(stage)) return spotScript(stage, facts);
    const fix = findFix(moment, stage);
    const fixed = fix && {
      ...facts,
      kind: fix.kind,
      fix: exampleOf(fix.stage, session.cwd),
      earlier: fix.kind === 'redone' ? exampleOf(fix.earlier, session.cwd) : undefined,
      ...(fix.kind === 'changed' && { added: optionsIn(fix.added), removed: optionsIn(fix.removed) }),
    };
    if (cause === 'code') {
      // Each failure of a check is different. What lasts is the command that keeps curing them, or the way to run it.
      if (!fix || !fixed || !purposeOf(stage)) return undefined;
      const lesson = `${facts.name}: ${fixKey(fix)}`;
      if (fix.kind === 'remedy') return { lesson, facts: { ...fixed, kind: 'cure' }, needs: 2 };
      const sameCheck =
        fix.kind === 'changed' &&
        (!fix.removed.length || fix.stage.program !== stage.program) &&
        fix.added.every((word) => !/[/.]\w/.test(word) || word.includes('='));
      return sameCheck
        ? { lesson, facts: fixed, needs: isConclusive(fix, moment) ? 1 : 2, form: exactForm(stage) }
        : undefined;
    }
    if (!error) return undefined;
    const lesson = repairLesson(stage, signatureOf(error));
    const recurs = { lesson, facts, needs: 2, form: exactForm(stage), hold: unvouched(moment, statedIn(error)) };
    if (!fix || !fixed) return recurs;
    const form = fix.kind === 'changed' || fix.kind === 'replaced' ? recurs.form : undefined;
    return [{ lesson, facts: fixed, needs: isConclusive(fix, moment) ? 1 : 2, fix: fixKey(fix), form }, recurs];
  },

  write(facts, all) {
    const { name, error, kind, multiline, flag } = facts;
    return {
      category: 'recovery',
      domain: programIn(name).replace(/[\d.]+$/, ''),
      tags: [programIn(name)],
      match: matchOf(
        name,
        kind === 'cure' ? {} : multiline && flag ? { flags: [flag], multiline: true } : { error: signatureOf(error) },
      ),
      ...wording(kind === 'recurs' ? (all.find((each) => each.kind === 'replaced') ?? facts) : facts),
    };
  },
};

/** Without the path that it opens with. */
function statedIn(error: string): string {
  return quotable(error.replace(/^(?:\S*\/\S*|exec \S+): /, '').replace(/^exec \S+: /, ''));
}

/** A longer command is named in the sentence, and spelt out only in the steps. */
const SHORT_COMMAND = 50;

function wording({
  kind,
  name,
  command,
  error,
  fix = '',
  earlier = '',
  added,
  removed,
  flag = '',
  multiline,
}: RepairFacts): Draft {
  const stated = statedIn(error);
  const said = stated ? quote(stated) : 'an error';
  const fails = `fails with ${said}`;
  switch (kind) {
    case 'redone':
      return {
        content: `When ${code(command)} ${fails}, the cause is the earlier ${code(earlier.split(' -', 1)[0] ?? earlier)}. Redo that step as ${code(fix)}.`,
        trigger: `Running ${code(earlier.split(' -', 1)[0] ?? earlier)}, or seeing ${said}`,
        steps: [`Run ${code(fix)}`, `Run ${code(command)} again`],
        negative_example: code(earlier),
      };
    case 'cure':
      return {
        content: `When ${code(name)} fails, try ${code(fix)} before editing anything: that alone has made it pass several times.`,
        trigger: `${code(name)} fails`,
        steps: [`Run ${code(fix)}`, `Run ${code(name)} again, and fix by hand only what is left`],
      };
    case 'remedy':
      return {
        content: `${code(name)} ${fails} until ${code(fix)} has been run.`,
        trigger: `Running ${code(name)}`,
        steps: [`Run ${code(fix)}`, `Run ${code(command)}`],
      };
    case 'changed': {
      const change = [
        added && `with ${code(added)}`,
        removed && `${added ? 'in place of' : 'without'} ${code(removed)}`,
      ].filter(Boolean);
      const works = fix.length > SHORT_COMMAND && change.length ? `It works ${change.join(' ')}` : `${code(fix)} works`;
      return {
        content: `${code(command.length > SHORT_COMMAND ? name : command)} ${stated ? `fails here with ${said}` : 'fails here'}. ${works}.`,
        trigger: `Running ${code(name)}`,
        steps: [`Run ${code(fix)}`],
        negative_example: code(command),
      };
    }
    case 'replaced':
      return {
        content: `${code(name)} keeps failing here with ${said}. Use ${code(fix.split(' ', 2).join(' '))} for the same job.`,
        trigger: `Running ${code(name)}`,
        steps: [`Run ${code(fix)}`],
        negative_example: code(command),
      };
    case 'script':
      return {
        content: multiline
          ? `On this machine a ${code(`${name} ${flag}`)} script of several lines ${fails}, whatever it holds.`
          : `Inline ${code(name)} scripts keep failing here with ${said}.`,
        trigger: `Running an inline ${code(name)} script`,
        steps: [
          multiline
            ? 'Keep the script to one line, or save it to a file and run that'
            : 'Do the job without what the error names, or with another tool',
        ],
        negative_example: multiline && `${code(`${name} ${flag}`)} with line breaks in the script`,
      };
    case 'recurs':
      return {
        content: `${stated ? `${code(name)} keeps failing here with ${said}` : `${code(command)} keeps failing here`}, and has not been seen to work since.`,
        trigger: `Running ${code(name)}`,
        steps: ['Get the job done another way, or tell the user'],
        negative_example: `Retrying ${code(command)} unchanged`,
      };
  }
}
