// How this project gets committed.
import { commonestFirst } from '../../text/collections';
import { code, listOf, oneLine } from '../../text/phrases';
import type { Stage } from '../../text/shell';
import { isCheck, purposeOf } from '../commands';
import { exampleOf, matchOf } from '../examples';
import { attemptsIn, laterSuccess, nextCalls, stagesIn, succeeded } from '../moment';
import type { Rule } from '../rule';

const isCommit = (stage: Stage): boolean => /\bgit commit$/.test(stage.name);

export const commitMessage: Rule<{ example?: string }> = {
  name: 'commit-message',

  spot(moment) {
    const conventional = /\[(?:subject|type)-(?:empty|enum|case)\]|conventional commits?/i.test(moment.step.output);
    if (!stagesIn(moment.step).some(isCommit) || !conventional) return undefined;
    const retry = laterSuccess(moment, isCommit, 3);
    const example = /\b[a-z]+(?:\([\w/-]+\))?!?: [^\n"]+/.exec(retry?.stage.args.join('\n') ?? '')?.[0];
    return { lesson: 'conventional', facts: { example: example && oneLine(example, 72) }, needs: 1 };
  },

  write: ({ example }) => ({
    category: 'strategy',
    domain: 'git',
    content: 'A hook rejects commit messages that do not follow Conventional Commits.',
    trigger: 'Writing a commit message',
    steps: [`Write ${code('type(scope): subject')}${example ? `, as in ${code(example)}` : ''}`],
    negative_example: 'A subject with no type in front',
    tags: ['git', 'commit'],
    match: matchOf('git commit'),
  }),
};

const HOOK_FAILED = /pre-commit (?:script|hook) (?:failed|exited)|^- hook id: |hook: pre-commit/im;

export const commitHook: Rule<{ checks: string }> = {
  name: 'commit-hook',

  spot(moment) {
    if (!stagesIn(moment.step).some(isCommit) || !HOOK_FAILED.test(moment.step.output)) return undefined;
    const calls = nextCalls(moment, 20);
    const retry = laterSuccess(moment, isCommit, 20);
    // The checks that the agent ran to get past the hook are the ones that it had skipped.
    const checks = attemptsIn(calls.slice(0, retry ? calls.indexOf(retry.call) : 0).filter(succeeded))
      .filter(({ stage }) => isCheck(stage) && purposeOf(stage) !== 'build' && stage.words.length <= 4)
      .map(({ stage }) => exampleOf(stage, moment.session.cwd));
    return { lesson: 'pre-commit', facts: { checks: [...new Set(checks)].join('\n') }, needs: 2 };
  },

  write(_, all) {
    const ran = commonestFirst(
      all.flatMap(({ checks }) => checks.split('\n').filter(Boolean)),
      String,
    );
    const checks = ran
      .filter((group, i) => i === 0 || group.length > 1)
      .slice(0, 3)
      .map(([command]) => code(command));
    return {
      category: 'strategy',
      domain: 'git',
      content: `A pre-commit hook runs this project's checks, and commits keep failing on it.${checks.length ? ` Run ${listOf(checks)} first.` : ''}`,
      trigger: 'About to commit',
      steps: [
        ...(checks.length ? checks.map((command) => `Run ${command}`) : ['Run the checks that the hook runs']),
        'Fix what fails, then commit',
      ],
      negative_example: 'Finding out from a failed `git commit`',
      tags: ['git', 'commit', 'pre-commit'],
      match: matchOf('git commit'),
    };
  },
};
