import { code } from '../../text/phrases';
import { describeCall, isCall, type Call } from '../../transcripts/session';
import { isCheck, purposeOf, workIn } from '../commands';
import { exampleOf, programIn } from '../examples';
import { outlineOf } from '../outline';
import type { Rule } from '../rule';

const TASK_FILE =
  /\b(?:package\.json|Makefile|[Jj]ustfile|Taskfile\.ya?ml|mise\.toml|pyproject\.toml|tox\.ini|CONTRIBUTING\.md)\b/;
const JOBS = { test: 'tests', lint: 'checks', build: 'build' };

function looksUp(call: Call): string | undefined {
  const file = TASK_FILE.exec(describeCall(call))?.[0];
  const reads =
    call.action === 'read' || call.action === 'search' || (call.action === 'shell' && file && !workIn(call).length);
  return reads ? file : undefined;
}

/** Session after session opens the task file, only to learn which command to run next. */
export const foundCommand: Rule<{ job: string; command: string; file: string }> = {
  name: 'found-command',

  spot(moment) {
    const { step, session } = moment;
    const calls = outlineOf(step).runsCheck ? moment.before.filter(isCall) : [];
    const file = calls.slice(-2).map(looksUp).find(Boolean);
    const stage = file && workIn(step).find((each) => each.words.length <= 4 && isCheck(each));
    const purpose = stage && purposeOf(stage);
    if (!stage || !purpose || purpose === 'install') return undefined;
    const known = calls.some(
      (call) =>
        workIn(call).some((each) => each.name === stage.name) ||
        (call.action === 'edit' && describeCall(call).includes(file)),
    );
    if (known) return undefined;
    return {
      lesson: stage.name,
      facts: { job: JOBS[purpose], command: exampleOf(stage, session.cwd), file },
      needs: 3,
    };
  },

  write: ({ job, command, file }) => ({
    category: 'strategy',
    domain: programIn(command),
    content: `Run this project's ${job} with ${code(command)}. Sessions keep looking that up in ${code(file)}.`,
    trigger: `Running the ${job}`,
    steps: [`Run ${code(command)}`],
    tags: [job],
  }),
};
