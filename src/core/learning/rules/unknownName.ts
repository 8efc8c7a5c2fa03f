// The error says that something the call named does not exist.
import { code } from '../../text/phrases';
import type { Stage } from '../../text/shell';
import { hasFallback, isProbe, isScratchBuild, purposeOf } from '../commands';
import { exampleOf, matchOf, programIn } from '../examples';
import { errorOf, laterSuccess, stagesIn } from '../moment';
import type { Rule } from '../rule';

const NO_SUCH: [string, RegExp][] = [
  [
    'script',
    /(?:missing script:? |script not found |couldn't find a script named |ERR_PNPM\S* +Command )["'`]?([\w:.-]+)/i,
  ],
  ['target', /No rule to make target [`'‘]([\w:-]+)['’]\. +Stop/],
  [
    'task',
    /(?:Task ["']([\w:-]+)["'] (?:not found|does not exist)|no task ([\w:-]+) found|does not contain recipe `([\w-]+)`|Don't know how to build task '([\w:-]+)')/i,
  ],
  [
    'subcommand',
    /(?:(?:unknown|unrecognized|invalid|no such) (?:sub)?command:? |invalid choice: )["'`‘]?([a-z][\w:-]*)/i,
  ],
  [
    'subcommand',
    /["'‘]?([a-z][\w:-]*)["'’]? is not a (?:valid )?[\w-]+ command|Command "([\w:-]+)" (?:not found|is not defined)/,
  ],
];

/** Whether `next` is `failing` with its program taken off the front. */
function unwraps(next: Stage, failing: Stage, word: string): boolean {
  return failing.args[0] === word && next.program === word;
}

export const unknownSubcommand: Rule<{ parent: string; word: string; noun: string; fix?: string; wrapper?: string }> = {
  name: 'unknown-subcommand',

  spot(moment) {
    const [noun, found] =
      NO_SUCH.map(([kind, pattern]) => [kind, pattern.exec(moment.step.output)] as const).find(([, hit]) => hit) ?? [];
    const word = found?.slice(1).find(Boolean) ?? '';
    const stage = stagesIn(moment.step).find(({ args }) => args.slice(0, 3).includes(word));
    if (!noun || !stage || isProbe(stage)) return undefined;
    const parent = [stage.program, ...stage.args.slice(0, stage.args.indexOf(word))].join(' ');
    const purpose = purposeOf(stage);
    const retry = laterSuccess(
      moment,
      (next) =>
        unwraps(next, stage, word) ||
        (!isProbe(next) &&
          next.name !== stage.name &&
          (purpose ? purposeOf(next) === purpose : next.name.startsWith(`${parent} `))),
      4,
    );
    const fix = retry && exampleOf(retry.stage, moment.session.cwd);
    const wrapper = retry && unwraps(retry.stage, stage, word) ? 'yes' : undefined;
    // A script can be missing only from this folder, so without a replacement it has to recur.
    const needs = (noun === 'subcommand' || fix) && !isScratchBuild(stage) && !hasFallback(moment.step) ? 1 : 2;
    return {
      lesson: `${parent.replace(/ run$/, '')} ${word}`,
      facts: { parent, word, noun, fix, wrapper },
      needs,
      fix,
      form: `${parent} ${word}`,
    };
  },

  write: ({ parent, word, noun, fix, wrapper }) => ({
    category: 'recovery',
    domain: programIn(parent),
    content: wrapper
      ? `${code(parent)} has no ${code(word)} subcommand, so ${code(`${parent} ${word} …`)} always fails. Run ${code(word)} directly, without the ${code(parent)} prefix.`
      : noun === 'subcommand'
        ? `${code(parent)} has no ${code(word)} subcommand.`
        : `This project has no ${code(word)} ${noun}, so ${code(`${parent} ${word}`)} fails.`,
    trigger: wrapper ? `Running any ${code(word)} command` : `Running ${code(parent)}`,
    steps: [fix ? `Run ${code(fix)} instead` : `Look up the ${noun}s that exist first`],
    negative_example: code(`${parent} ${word}`),
    tags: [programIn(parent), word],
    match: matchOf(`${parent} ${word}`),
  }),
};

export const unknownField: Rule<{ name: string; noun: string; word: string }> = {
  name: 'unknown-field',

  spot({ step }) {
    const found =
      /(?:unknown|no such) ((?:JSON )?field|column|table):? ["'`]?([\w.]+)|\b(column|relation) "([\w.]+)" does not exist/i.exec(
        step.output,
      );
    const [noun, word] = found?.slice(1).filter(Boolean) ?? [];
    const stage = stagesIn(step).find(({ args }) => args.some((arg) => arg.split(/[^\w.]+/).includes(word ?? ' ')));
    if (!noun || !word || !stage) return undefined;
    const name = stage.subcommand.length ? stage.name : stage.program;
    // A guess at one name among dozens is worth a tip only once it is a habit.
    return { lesson: `${name} ${word}`, facts: { name, noun, word }, needs: 2 };
  },

  write: ({ name, noun, word }) => ({
    category: 'recovery',
    domain: programIn(name),
    content: `${code(name)} knows no ${noun} ${code(word)} here.`,
    trigger: `Querying with ${code(name)}`,
    steps: [`List the ${noun}s that exist before naming one`],
    negative_example: `Asking ${code(name)} for ${code(word)}`,
    tags: [programIn(name)],
    match: matchOf(name, { args: [word] }),
  }),
};

/** The form under which a skill or a subagent is known to work. */
export function helperForm(tool: string, input: Record<string, string> = {}): string | undefined {
  const name = input.skill ?? input.subagent_type ?? input.agent_type;
  return name && `${tool} ${name}`;
}

export const missingHelper: Rule<{ tool: string; noun: string; word: string }> = {
  name: 'missing-helper',

  spot({ step }) {
    const form = helperForm(step.tool, step.input);
    const word = form?.slice(step.tool.length + 1) ?? '';
    const error = errorOf(step);
    if (!form || !error.includes(word) || !/unknown|not found|no such|does not exist/i.test(error)) return undefined;
    // A skill is asked for by habit or by an instruction. A subagent's type is more often a single guess.
    const noun = step.input?.skill ? 'skill' : 'subagent type';
    return { lesson: `${noun} ${word}`, facts: { tool: step.tool, noun, word }, needs: noun === 'skill' ? 1 : 2, form };
  },

  write: ({ tool, noun, word }) => ({
    category: 'recovery',
    domain: 'agent',
    content: `There is no ${code(word)} ${noun} here, so calling it fails.`,
    trigger: `About to call the ${code(word)} ${noun}`,
    steps: [`Do the work directly, or pick a ${noun} from the list that the session offers`],
    negative_example: `Calling the ${tool} tool with ${code(word)}`,
    tags: [noun, word],
    match: { tool, args: [word] },
  }),
};
