// Standing refusals. A tip records the refusal, and never the way round it.
import { code, oneLine, sentences } from '../../text/phrases';
import { workIn } from '../commands';
import { matchOf, programIn, quote } from '../examples';
import { stagesIn } from '../moment';
import type { Rule } from '../rule';

const HARNESS_WORDS =
  /^(?:Hook \S+ denied this tool|PreToolUse:\S+(?: hook(?: blocking)? error)?|Command blocked by \S+ hook|Tool execution blocked|Blocked(?: by \S+ hook)?)?:?\s*(?:\[[^\]]*\]:? *)?/;

export const hookRefusal: Rule<{ name: string; tool?: string; reason?: string }> = {
  name: 'hook-refusal',

  spot({ step }) {
    if (step.outcome.kind !== 'rejected') return undefined;
    const message = step.output.replace(HARNESS_WORDS, '').replace(/\. Command: [^]*/, '');
    const [first = '', second = ''] = sentences(message.replace(/^[^\p{L}`]+/u, ''));
    const reason = oneLine(first.length + second.length < 150 ? `${first} ${second}` : first, 200) || undefined;
    // These are the agent's own harness teaching it something, not a rule of this project.
    const builtIn = /^(?:Blocked: |Tool execution denied by policy)/.test(step.output);
    if (step.command === undefined) {
      return reason
        ? {
            lesson: `${step.action} ${reason.slice(0, 60)}`,
            facts: { name: step.tool, tool: step.tool, reason },
            needs: 2,
          }
        : undefined;
    }
    const stages = workIn(step).length ? workIn(step) : stagesIn(step).filter(({ program }) => program !== 'cd');
    const named = stages.filter((stage) => message.includes(stage.name) || message.includes(stage.program));
    const suspects = named.length ? named : stages;
    // With several commands, or free text that a hook may have matched, one refusal doesn't show what is refused.
    const certain =
      suspects.length === 1 && !builtIn && (named.length > 0 || !suspects[0]?.args.some((arg) => /\s/.test(arg)));
    return [...new Set(suspects.map(({ name }) => name))].slice(0, 4).map((name) => ({
      lesson: name,
      facts: { name, reason },
      needs: certain ? 1 : 2,
      form: certain || suspects.length > 1 ? name : undefined,
    }));
  },

  write: ({ name, tool, reason }) => ({
    category: 'recovery',
    priority: 'high',
    domain: tool ? 'agent' : programIn(name),
    content: `A hook in this project refuses ${tool ? `some ${tool} calls` : code(name)}${reason ? `: ${quote(reason, 200)}.` : ' when an agent runs it.'}`,
    trigger: tool ? `Using the ${tool} tool` : `About to run ${code(name)}`,
    steps: [
      reason
        ? 'Do as the hook asks; if that is not possible, tell the user'
        : 'Stop before that step, and ask the user to do it or to allow it',
    ],
    negative_example: 'Retrying, or getting the same effect with another tool',
    tags: ['hook', ...(tool ? [] : [programIn(name)])],
    match: tool ? { tool } : matchOf(name),
  }),
};

export const protectedBranch: Rule<{ branch: string; forced?: string }> = {
  name: 'protected-branch',

  spot({ step }) {
    const push = stagesIn(step).find((stage) => stage.name === 'git push');
    const branch =
      /GH0(?:06|13): .*refs\/heads\/(\S+?)\.?$|-> (\S+) \((?:protected branch hook|push declined due to repository rule)/m
        .exec(step.output)
        ?.slice(1)
        .find(Boolean);
    if (!push || !branch || /secret/i.test(step.output)) return undefined;
    const forced =
      !/pull request/i.test(step.output) && /force/i.test(step.output + push.args.join(' ')) ? 'yes' : undefined;
    return { lesson: `${branch} ${forced ?? ''}`, facts: { branch, forced }, needs: 1 };
  },

  write: ({ branch, forced }) => ({
    category: 'recovery',
    priority: 'high',
    domain: 'git',
    content: `The remote protects ${code(branch)} and refuses ${forced ? 'a push that rewrites its history' : 'direct pushes to it'}.`,
    trigger: `Pushing to ${code(branch)}`,
    steps: ['Push a branch and open a pull request'],
    negative_example: forced
      ? `Amending or rebasing commits that are already on ${code(branch)}`
      : code(`git push origin ${branch}`),
    tags: ['git', 'push'],
    match: matchOf('git push', { args: [branch] }),
  }),
};

export const ignoredPath: Rule<{ path: string }> = {
  name: 'ignored-path',

  spot({ step }) {
    const listed = /paths are ignored by one of your \.gitignore files:\n((?:(?!hint:).+\n?){1,3})/.exec(
      step.output,
    )?.[1];
    const paths = listed
      ?.trim()
      .split('\n')
      .filter((path) => step.command?.includes(path));
    // A path deep in the tree belongs to one task.
    return paths?.map((path) => ({ lesson: path, facts: { path }, needs: path.split('/').length > 2 ? 2 : 1 }));
  },

  write: ({ path }) => ({
    category: 'recovery',
    domain: 'git',
    content: `${code(path)} is git-ignored, so ${code('git add')} refuses it, and a commit chained after it never runs.`,
    trigger: `Staging or committing ${code(path)}`,
    steps: [`Leave ${code(path)} out of the commit, or ask the user whether it should be tracked`],
    negative_example: code(`git add ${path}`),
    tags: ['git', 'gitignore'],
    match: matchOf('git add', { paths: [path] }),
  }),
};
