// A way of doing a job: a command, whatever it was run on.
import { isInlineScript, isProbe, isScratchBuild, purposeOf } from '../learning/commands';
import { doesWork, flagsOf, type Stage } from '../text/shell';

export interface Way {
  name: string;
  /** Set where two ways are one command, and differ only in their options. */
  needs: string[];
  lacks: string[];
}

const INTERPRETER = /^(?:python[\d.]*|node|ruby|perl|php|tsx|(?:ba|z)?sh|pwsh)$/;

/** `npm test` and `npm run test` have one name. `node a.js` and `node b.js` have two. */
export function nameOfWay(stage: Stage): string {
  const { program, args, subcommand, name } = stage;
  if (subcommand.length) return name.replace(/^(npm|pnpm|yarn|bun) run /, '$1 ');
  const script = INTERPRETER.test(program) ? args.find((arg) => /^[^-].*\.\w+$/.test(arg)) : undefined;
  // In `pnpm --filter web test` the job stands behind the flags.
  const job = purposeOf(stage) && !purposeOf({ ...stage, args: [] }) ? args.filter((arg) => /^[a-z:]+$/.test(arg)) : [];
  return [program, ...(script ? [script.replace(/^.*[\\/]/, '')] : job)].join(' ');
}

/** Its flags, the variables set for it, and the folder that the program is taken from. */
export function optionsOf(stage: Stage): string[] {
  const before = stage.words.slice(0, stage.words.length - stage.args.length);
  return [...before.flatMap((word) => /^\w+=|^(?!\.\/[^/]+$).+\//.exec(word) ?? []), ...flagsOf(stage)];
}

/** The two ways, each described by what sets it apart from the other. Undefined if nothing does. */
export function waysOf(old: Stage, next: Stage): [Way, Way] | undefined {
  const [a, b] = [nameOfWay(old), nameOfWay(next)];
  const only = (one: Stage, other: Stage): string[] =>
    a === b ? optionsOf(one).filter((option) => !optionsOf(other).includes(option)) : [];
  const [removed, added] = [only(old, next).sort(), only(next, old).sort()];
  if (a === b && !removed.length && !added.length) return undefined;
  return [
    { name: a, needs: removed, lacks: removed.length ? [] : added },
    { name: b, needs: added, lacks: removed },
  ];
}

export function isWay({ name, needs, lacks }: Way, stage: Stage): boolean {
  if (!name.startsWith(stage.program)) return false;
  const own = nameOfWay(stage);
  if (own !== name && !(name.includes(' ') && own.startsWith(`${name} `))) return false;
  const options = optionsOf(stage);
  return needs.every((option) => options.includes(option)) && !lacks.some((option) => options.includes(option));
}

export const keyOfWay = ({ name, needs }: Way): string => [name, ...needs].join(' ');

/** Looking round, asking for help and throwaway scripts are nobody's practice. */
export function isPractice(stage: Stage): boolean {
  return doesWork(stage) && !isProbe(stage) && !isInlineScript(stage) && !isScratchBuild(stage);
}
