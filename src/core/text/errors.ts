import { oneLine } from './phrases';
import { isViewer, stagesOf } from './shell';

/** A line on which a program says that it failed. Most are anchored, so that source code and prose don't match. */
const ERROR_LINES = [
  /^(?:\[?(?:[Ee]rror|ERROR|[Ff]atal|FATAL|panic)\]?(?:\[\w+\])?:|(?:\w+\.)*[A-Z]\w*(?:Error|Exception)(?: \[\w+\])?: )/,
  /^(?:npm (?:error|ERR!) |ERR_[A-Z_]+|ELIFECYCLE|make(?:\[\d+\])?: \*\*\*|FAIL(?:ED)?\b|--- FAIL|\(fail\) |GraphQL: |HTTP [45]\d\d: )/,
  /^(?:[Uu]nknown (?:\w+ ){0,2}(?:flag|option|command|field|argument)|flag provided but not defined|The following paths are ignored)/,
  /^(?:[1-9]\d* (?:failing|failed|fail)\b|Tests?:? +[1-9]\d* failed|=+ [1-9]\d* failed|Found [1-9]\d* errors?)/,
  /^[\w./\\()-]+(?::\d+)?(?: [\w./-]+)?: (?:.{0,200}\b)?(?:command not found|not found$|no matches found|[Nn]o such file or directory|[Pp]ermission denied|(?:illegal|invalid|unrecognized|unknown) (?:option|flag|command)|exec format error|[Cc]onnection refused|[Aa]ddress already in use|error: |is not a \w+ command)/,
  /^\S+(?:\(\d+,\d+\):|:\d+:\d+(?: -|:)) error\b/,
  /is not recognized as (?:an internal|the name|a name)/,
];
const isErrorLine = (line: string): boolean => ERROR_LINES.some((pattern) => pattern.test(line));

/** Lines that follow any error and say nothing of this one. */
const EPILOGUE =
  /^(?:error: script "|(?:error: f|F)ound \d+ errors?|npm (?:error|ERR!) (?:code|errno|syscall|path|A complete log)|ELIFECYCLE|make(?:\[\d+\])?: \*\*\* \[|(?:Error: )?(?:Process completed|Command (?:failed|exited)) with)/;

const SHELL_PREFIX = /^(?:\S*\/)?(?:bash|zsh|sh|dash|\(eval\))(?::\w+)?(?::\d+)?: (?:(?:line )?\d+: )?/;
const WEAK_SIGN =
  /\b(?:error|fail(?:ed|ure)?|cannot|can't|could not|couldn't|unable|invalid|denied|refused|not found|no such|missing|unknown|unexpected|not allowed|does not|timed out)\b/i;

/** Passing tests log errors too. A verdict like these clears all that came before it. */
const PASSED =
  /^(?:0 fail(?:ed|ing|ures)?$|\d+ passing\b|Tests?:? +\d+ passed|=+ \d+ passed|\[[^\]\s]+ (?:\(root-commit\) )?[\da-f]{7,}\] |ok ✓)/;
/** The shell's start-up files complain before every command. */
const START_UP = /^\S*(?:\.(?:bashrc|zshrc|zshenv|z?profile|bash_profile)|compinit):/;

/** Cheap enough to run on every output before any of the above. */
const ANY_SIGN =
  /rror|RROR|ERR|atal|FA[IT]|panic|xception|fail|ound|nknown|o such|enied|llegal|nvalid|ecognized|efused|in use|\*\*\*|GraphQL|HTTP|not defined|ignored|not a /;

function linesOf(output: string): string[] {
  return output
    .split('\n')
    .map((line) => line.trim().slice(0, 400))
    .filter((line) => line && !START_UP.test(line));
}

/** The line of a failed call's output that best says what went wrong; empty when none does. */
export function errorLine(output: string): string {
  const lines = linesOf(output);
  const telling = lines.filter((line) => !EPILOGUE.test(line) && !/^(?:\[…\]$|[$>] )/.test(line));
  const line =
    telling.find(isErrorLine) ??
    telling.find((text) => WEAK_SIGN.test(text)) ??
    (lines.length <= 3 ? lines[0] : lines.find((text) => EPILOGUE.test(text)));
  return oneLine((line ?? '').replace(SHELL_PREFIX, '').replace(/^npm (?:error|ERR!) /, ''), 200);
}

/** The distinct lines of a text on which a program plainly says that it failed. */
export function errorsIn(text: string): string[] {
  return [...new Set(linesOf(text).filter((line) => isErrorLine(line) && !EPILOGUE.test(line)))];
}

/** An error line without what varies from run to run: folders, numbers and ids. */
export function signatureOf(line: string): string {
  return oneLine(
    line
      .toLowerCase()
      .replace(/[^\s'"`(]*[/\\][^\s'"`):]*/g, '…')
      .replace(/\b[\da-f]{7,}\b|\d+/g, '#'),
    100,
  );
}

/**
 * Whether the output holds an error that this command made, and did not merely show. It decides where the exit code
 * can't: behind `| tail` or `|| true`, and in logs that record none.
 */
export function showsOwnError(command: string, output: string): boolean {
  if (!ANY_SIGN.test(output)) return false;
  const lines = linesOf(output);
  const errors = lines.slice(lines.findLastIndex((line) => PASSED.test(line)) + 1).filter(isErrorLine);
  if (!errors.length) return false;
  const stages = stagesOf(command);
  if (stages.some((stage) => !isViewer(stage))) return true;
  const readsFiles = stages[0] && /^(?:cat|tail|head|less|sed|grep|rg)$/.test(stages[0].program);
  return errors.some(
    (line) =>
      stages.some(
        ({ program, args }) =>
          line.startsWith(`${program}: `) && (!readsFiles || args.some((arg) => line.includes(arg.replace(/^-+/, '')))),
      ) ||
      (!readsFiles && lines[0] === line) ||
      (SHELL_PREFIX.test(line) &&
        stages.some(({ words }) => words.some((word) => word.length > 2 && line.endsWith(` ${word}`)))),
  );
}
