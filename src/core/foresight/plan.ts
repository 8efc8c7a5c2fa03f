// The steps of something that is about to be done: a command, a script, or a plan in prose.
import { sentences } from '../text/phrases';
import { stagesOf, textOf } from '../text/shell';
import { moveOf, type Move } from './move';

export interface PlanStep {
  /** From 1. */
  line: number;
  text: string;
  /** Absent for a sentence that names no command. */
  move?: Move;
}

const FENCE = /^\s*(?:```|~~~)\s*([\w-]*)/;
const SHELL_LANGUAGE = /^(?:|(?:ba|z)?sh|shell|console|terminal|powershell|pwsh)$/i;
const LIST_ITEM = /^\s*(?:[-*+]|\d+[.)])\s+(?:\[.\] )?/;
/** A command starts with a small letter, a path or a variable, and has no sentence's grammar outside its quotes. */
const SENTENCE = /^[A-Z][a-z]+,? |\s(?:the|then|and|we|I)\s.*[a-z]\.?$/;

function isProse(lines: string[]): boolean {
  if (lines[0]?.startsWith('#!')) return false;
  const telling = lines.filter((line) => line.trim() && !line.trimStart().startsWith('#'));
  const bare = (line: string): string => line.replace(/'[^']*'|"[^"]*"|;\s*then\b| #.*/g, '');
  const worded = telling.filter((line) => LIST_ITEM.test(line) || SENTENCE.test(bare(line)));
  return (
    telling.some((line) => FENCE.test(line)) ||
    (worded.length > 0 && !/<<|\$\(/.test(lines.join('\n')) && 3 * worded.length >= telling.length)
  );
}

/** `programs` are those to know in a sentence even with no backticks round them. One shell runs all the steps. */
export function stepsOf(text: string, programs: Set<string>, cwd: string, root: string): PlanStep[] {
  const lines = text.split(/\r?\n/);
  const steps: PlanStep[] = [];
  let folder = cwd;
  const addScript = (script: string, first: number): void => {
    // A last command shows where the script leaves the shell.
    const move = moveOf({ tool: 'Bash', action: 'shell', command: `${script}\n\ntrue`, cwd: folder }, root);
    let [line, counted] = [first, 0];
    for (const stage of move.stages.filter(({ offset }) => offset < script.length)) {
      line += script.slice(counted, stage.offset).split('\n').length - 1;
      counted = stage.offset;
      steps.push({ line, text: textOf(stage), move: { ...move, command: textOf(stage), stages: [stage] } });
    }
    const end = move.stages.at(-1)?.folder;
    folder = end === undefined ? '/' : `${root}/${end}`.replace(/\/\.$/, '');
  };
  if (!isProse(lines)) {
    addScript(lines.join('\n').replace(/^\$ /gm, '  '), 1);
    return steps;
  }
  for (let i = 0; i < lines.length; i++) {
    const language = FENCE.exec(lines[i] ?? '')?.[1];
    if (language === undefined) {
      for (const sentence of sentences((lines[i] ?? '').replace(LIST_ITEM, ''))) {
        for (const command of commandsIn(sentence, programs)) addScript(command, i + 1);
        steps.push({ line: i + 1, text: sentence });
      }
      continue;
    }
    const first = ++i;
    while (i < lines.length && !FENCE.test(lines[i] ?? '')) i++;
    if (SHELL_LANGUAGE.test(language))
      addScript(
        lines
          .slice(first, i)
          .join('\n')
          .replace(/^\s*\$ /gm, ''),
        first + 1,
      );
  }
  return steps;
}

function commandsIn(sentence: string, programs: Set<string>): string[] {
  const spans = [...sentence.matchAll(/`([^`]+)`/g)].map(([, span = '']) => span);
  // A lone word in backticks is more often a file or a name than a command.
  if (spans.length) return spans.filter((span) => span.includes(' ') || programs.has(span));
  return sentence.split(/,? (?:and then|then|and|to|before|after|so) |, /).flatMap((clause) => {
    const words = clause.replace(/[.:;]$/, '').split(/\s+/);
    const start = words.findIndex((word) => programs.has(word));
    const command = words.slice(start).join(' ');
    return start >= 0 && stagesOf(command).length ? [command] : [];
  });
}
