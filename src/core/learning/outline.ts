// Nineteen calls in twenty work, and all that is asked of those is which programs they ran, with which flags. Without
// their operands most are repeats, so each shape is parsed only once.
import {} from '../text/collections';
import { memoised } from '../text/memo';
import { doesWork, HERE_DOCUMENT, stagesOf } from '../text/shell';
import { formsOf, isCheck, purposeOf } from './commands';
import { perCall } from './moment';

export interface Outline {
  /** See `formsOf`. */
  forms: string[];
  runsCheck: boolean;
  runsTests: boolean;
  commits: boolean;
  /** Whether it opens with a search. Undefined if it only changes folder. */
  searches?: boolean;
}

/** A quoted string, or a word after the program that is a path or a number. */
const OPERAND =
  /\\.|'[^']*'|"(?:[^"\\]|\\[^])*"|(?<=[^\s;&|(] +)(?![-<>])(?:[\w@~.*,:=+-]*[/.][\w@~.*,:=+/-]*|\d+)(?=[\s;)]|$)/g;
const REMEMBERED_SHAPES = 5000;

const remembered = memoised(outlineFrom, { limit: REMEMBERED_SHAPES });

/** With none of these, a command line is no more than its parts, and those repeat far more often than whole lines do. */
const COMPOUND = /[(){}`\\#]|<<|\b(?:if|for|while|until|case|select)\b|\[\[/;
const JOINT = / (?:&&|\|\|?) |; /;

export const outlineOf = perCall(({ command = '' }): Outline => {
  const shape = command
    .replace(HERE_DOCUMENT, '$3')
    .replace(OPERAND, (operand) => (operand.startsWith('\\') ? operand : operand.includes('\n') ? "'\n'" : '_'));
  const parts = (COMPOUND.test(shape) ? [shape] : shape.split(JOINT)).map(remembered);
  return parts.reduce((a, b) => ({
    forms: a.forms.concat(b.forms),
    runsCheck: a.runsCheck || b.runsCheck,
    runsTests: a.runsTests || b.runsTests,
    commits: a.commits || b.commits,
    searches: a.searches ?? b.searches,
  }));
});

function outlineFrom(shape: string): Outline {
  const stages = stagesOf(shape);
  const first = stages.find(({ program }) => program !== 'cd');
  const checks = stages.filter(doesWork).filter(isCheck);
  return {
    forms: [...new Set(stages.flatMap(formsOf))],
    runsCheck: checks.length > 0,
    runsTests: checks.some((stage) => purposeOf(stage) === 'test'),
    commits: stages.some(({ name }) => name === 'git commit'),
    searches: first && /^(?:rg|grep|fd|find)$/.test(first.program),
  };
}
