// Tips against the project's own instruction files: what those already say, and what they get wrong.
import type { Advice, Tip } from '../tips/tip';

export interface InstructionLine {
  path: string;
  /** Counts from 1. */
  line: number;
  text: string;
}

const WARNING =
  /\b(?:no|not|never|avoid|instead|fails?|broken|ignored|gitignored|except|without|unsupported|blocked|refuse[sd]?)\b|n't\b/i;

function hasWord(text: string, word: string): boolean {
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
    if (
      !/[\w-]/.test(text.charAt(at - 1)) &&
      !/^(?:[\w-]|:\w)/.test(text.slice(at + word.length, at + word.length + 2))
    )
      return true;
  }
  return false;
}

/** The words that make up the mistake: `gh pr diff` and `--stat`. */
function mistakeIn({ match = {} }: Advice): string[] {
  const name = [match.program, match.subcommand].filter(Boolean).join(' ');
  return [
    ...(match.paths?.length ? [] : [name]),
    ...(match.flags ?? []),
    ...(match.args ?? []),
    ...(match.paths ?? []),
  ].filter(Boolean);
}

/** The commands of the steps, up to their first placeholder. */
function commandsIn({ steps }: Advice): string[] {
  return steps.flatMap((step) => /^(?:Run|Open) `([^`<…]+)/.exec(step)?.[1]?.trim() ?? []);
}

export function alreadySaid(advice: Advice, lines: readonly InstructionLine[]): boolean {
  const [command] = commandsIn(advice);
  const mistake = mistakeIn(advice);
  // A tip with no mistake in it only tells how something is done, and naming the command tells that.
  if (!mistake.length) return command !== undefined && lines.some(({ text }) => hasWord(text, command));
  return lines.some(
    ({ text }) =>
      mistake.every((word) => hasWord(text, word)) &&
      (command && !mistake.includes(command) && hasWord(text, command)
        ? true
        : Boolean(advice.negative_example) && WARNING.test(text) && !advice.match?.folder),
  );
}

/** The lines that tell an agent to make this tip's mistake. Only a mistake made more than once is blamed on them. */
export function linesToBlame(tip: Tip, lines: readonly InstructionLine[]): InstructionLine[] {
  const { program, subcommand, flags, args, folder, multiline } = tip.match ?? {};
  const mistake = mistakeIn(tip);
  const alwaysFails =
    mistake.every((word) => tip.negative_example.includes(word)) ||
    /hook .*refuses|keeps failing|not on the PATH/.test(tip.content);
  if (
    tip.evidence.length < 2 ||
    !mistake.length ||
    folder ||
    multiline ||
    !alwaysFails ||
    (!program && !flags && !args)
  )
    return [];
  // The fix for a wrapper is to leave it out, so "prefix every command with it" is the cause.
  const wrapper = program && subcommand && commandsIn(tip)[0]?.startsWith(`${subcommand} `) ? program : undefined;
  return lines.filter(({ text }) => {
    const prescribes = program
      ? mistake.every((word) => hasWord(text, word)) &&
        (mistake[0]?.includes(' ') || mistake.length > 1 || text.includes(`\`${program} `))
      : mistake.every((word) => text.includes(`/${word}`) || text.includes(`\`${word}\` skill`));
    return (
      (prescribes && !WARNING.test(text)) ||
      (wrapper !== undefined &&
        hasWord(text, wrapper) &&
        /\b(?:always|every|all)\b/i.test(text) &&
        /\b(?:prefix|wrap|through)/i.test(text) &&
        !hasWord(text, subcommand ?? ''))
    );
  });
}
