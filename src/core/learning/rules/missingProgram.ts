import { code } from '../../text/phrases';
import type { Stage } from '../../text/shell';
import { isProbe, purposeOf } from '../commands';
import { exampleOf, programIn } from '../examples';
import { laterSuccess, stagesIn } from '../moment';
import type { Rule } from '../rule';

const NOT_FOUND =
  /command not found: ([\w.+-]+)|([\w.+-]+): (?:command )?not found$|'([\w.+-]+)' is not recognized as/m;

/** The same call through another program (`python3`), a runner (`uv run pytest`) or a path. */
function replaces(next: Stage, missing: Stage): boolean {
  const sameArgs = missing.args.length > 0 && next.args.join(' ').endsWith(missing.args.join(' '));
  const sameFamily = next.program.replace(/[\d.]+$/, '') === missing.program.replace(/[\d.]+$/, '');
  const runsIt =
    next.args.slice(0, 3).includes(missing.program) &&
    !/^(?:which|command|type|echo|grep|rg|where)$/.test(next.program);
  return next.words[0] !== missing.words[0] && !isProbe(next) && (sameFamily || runsIt || sameArgs);
}

export const missingProgram: Rule<{ program: string; fix?: string }> = {
  name: 'missing-program',

  spot(moment) {
    const program = NOT_FOUND.exec(moment.step.output)?.slice(1).find(Boolean);
    const stage = stagesIn(moment.step).find((each) => each.words.includes(program ?? '') && each.program === program);
    if (!program || !stage) return undefined;
    const installed = laterSuccess(
      moment,
      (next) => purposeOf(next) === 'install' && next.args.some((arg) => arg.includes(program)),
    );
    if (installed) return undefined;
    const retry = laterSuccess(moment, (next) => replaces(next, stage), 4);
    const fix = retry && exampleOf(retry.stage, moment.session.cwd);
    // With nothing to offer in its place, a missing program is worth a tip only if agents keep reaching for it.
    return { lesson: program, facts: { program, fix }, needs: fix ? 1 : 2, fix: fix && programIn(fix), form: program };
  },

  write: ({ program, fix }) => ({
    category: 'recovery',
    domain: 'shell',
    content: `${code(program)} is not on the PATH on this machine.`,
    trigger: `About to run ${code(program)}`,
    steps: [fix ? `Run ${code(fix)} instead` : `Use another tool, or ask before installing ${code(program)}`],
    negative_example: `Calling ${code(program)} by that name`,
    tags: [program],
    match: { program },
  }),
};
