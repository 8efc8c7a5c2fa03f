import { code } from '../../text/phrases';
import { flagsOf, isViewer, type Stage } from '../../text/shell';
import { isProbe, isScratchBuild } from '../commands';
import { exampleOf, matchOf, nameFrom, programIn } from '../examples';
import { laterSuccess, stagesIn } from '../moment';
import type { Rule } from '../rule';

/** How the common argument parsers say it. The flag is in group 1, with or without its dashes. */
const COMPLAINTS = [
  /(?:illegal|invalid|unknown|unrecognized) option -- ['‘]?(\w)\b/i,
  /unknown shorthand flag: '(\w)'/,
  /(?:unknown|unrecognized|invalid|unexpected|no such|bad|unsupported) (?:flag|option|argument|switch)s?:? [`'"‘]?(-{0,2}[A-Za-z][\w-]*)/i,
  /flag provided but not defined: (-[\w-]+)/,
  /Found argument '(-[\w-]+)' which wasn't expected/,
  /The "(--[\w-]+)" option does not exist/,
  /A parameter cannot be found that matches parameter name '(\w+)'/,
];

function flagIn(stage: Stage, named: string): string | undefined {
  const bare = named.replace(/^-+/, '');
  const flags = flagsOf(stage).filter((flag) => stage.args.some((arg) => arg === flag || arg.startsWith(`${flag}=`)));
  const inCluster = bare.length === 1 && flags.some((flag) => /^-[A-Za-z]+$/.test(flag) && flag.includes(bare));
  return flags.find((flag) => flag.replace(/^-+/, '') === bare) ?? (inCluster ? `-${bare}` : undefined);
}

/** The usage line tells a subcommand from an operand that looks like one. */
function commandName(stage: Stage, output: string): string {
  const usage = /usage:\s*(.+)/i.exec(output)?.[1] ?? '';
  // Behind a wrapper, the program that complains is one of the arguments.
  const inner = stage.args.slice(0, 3).find((arg) => usage.startsWith(`${arg} `) && output.includes(`${arg}: `));
  if (inner) return inner;
  return (
    [2, 1].map((depth) => nameFrom(stage, depth)).find((name) => stage.subcommand.length && usage.includes(name)) ??
    stage.name
  );
}

export const unknownFlag: Rule<{ name: string; flag: string; fix?: string; variant?: string }> = {
  name: 'unknown-flag',

  spot(moment) {
    const { output } = moment.step;
    const complaint = COMPLAINTS.map((pattern) => pattern.exec(output)).find(Boolean);
    const named = complaint?.[1] ?? '';
    const suspects = stagesIn(moment.step).filter((stage) => flagIn(stage, named));
    const stage = suspects.find(({ program }) => output.includes(program)) ?? suspects[0];
    const flag = stage && flagIn(stage, named);
    if (!stage || !flag || isProbe(stage)) return undefined;
    const name = commandName(stage, output);
    const retry = laterSuccess(
      moment,
      (next) => next.name.startsWith(name) && !flagIn(next, flag) && !isProbe(next),
      4,
    );
    // Running `cat` again says nothing; running it with other flags does.
    const telling = retry && (stage.subcommand.length || !isViewer(stage) || flagsOf(retry.stage).length);
    const fix = telling ? exampleOf(retry.stage, moment.session.cwd) : undefined;
    const variant = /^illegal option/i.test(complaint?.[0] ?? '') ? 'BSD' : undefined;
    // These take the same flags everywhere, so one slip says nothing about this project or machine.
    const universal = /^(?:git|rg|grep|find|ls)$/.test(stage.program) && !variant;
    return {
      lesson: `${name} ${flag}`,
      facts: { name, flag, fix, variant },
      needs: universal || isScratchBuild(stage) ? 2 : 1,
      form: `${name} ${flag}`,
    };
  },

  write: ({ name, flag, fix, variant }) => ({
    category: 'recovery',
    domain: programIn(name),
    content: variant
      ? `${code(name)} on this machine is the ${variant} version and has no ${code(flag)} flag.`
      : `${code(name)} has no ${code(flag)} flag.`,
    trigger: `Running ${code(name)}`,
    steps: [
      fix
        ? `Run ${code(fix)} instead`
        : `Leave out ${code(flag)}; ${code(variant ? `man ${name}` : `${name} --help`)} lists the flags it has`,
    ],
    negative_example: code(`${name} ${flag}`),
    tags: [programIn(name), 'flags'],
    match: matchOf(name, { flags: [flag] }),
  }),
};
