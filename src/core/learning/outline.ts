// Nineteen calls in twenty work, and all that is asked of those is which programs they ran, with which flags. Without
// their operands most are repeats, so each shape is parsed only once.
import { doesWork, HERE_DOCUMENT, stagesOf } from '../text/shell';
import { formsOf, isCheck, purposeOf } from './commands';
import { perCall } from './moment';

export interface Outline {
  /** See `formsOf`. */
  forms: string[];
  runsCheck: boolean;
  runsTests: boolean;
  commits: boolean;
  /** It opens with a search. */
  searches: boolean;
}

/** A quoted string, or a word after the program that is a path or a number. */
const OPERAND =
  /\\.|'[^']*'|"(?:[^"\\]|\\[^])*"|(?<=[^\s;&|(] +)(?![-<>])(?:[\w@~.*,:=+-]*[/.][\w@~.*,:=+/-]*|\d+)(?=[\s;)]|$)/g;
const REMEMBERED_SHAPES = 5000;

const known = new Map<string, Outline>();

export const outlineOf = perCall(({ command = '' }): Outline => {
  const shape = command
    .replace(HERE_DOCUMENT, '$3')
    .replace(OPERAND, (operand) => (operand.startsWith('\\') ? operand : operand.includes('\n') ? "'\n'" : '_'));
  let outline = known.get(shape);
  if (!outline) {
    if (known.size === REMEMBERED_SHAPES) known.clear();
    known.set(shape, (outline = outlineFrom(shape)));
  }
  return outline;
});

function outlineFrom(shape: string): Outline {
  const stages = stagesOf(shape);
  const checks = stages.filter(doesWork).filter(isCheck);
  return {
    forms: [...new Set(stages.flatMap(formsOf))],
    runsCheck: checks.length > 0,
    runsTests: checks.some((stage) => purposeOf(stage) === 'test'),
    commits: stages.some(({ name }) => name === 'git commit'),
    searches: /^(?:rg|grep|fd|find)$/.test(stages.find(({ program }) => program !== 'cd')?.program ?? ''),
  };
}
