import { forEachChild, parse, type Command, type SyntaxNode } from 'unbash';

/** One simple command of a command line. */
export interface Stage {
  /** Without its folder or `.exe`. */
  program: string;
  /** Unquoted. */
  args: string[];
  /** As typed: variables set in front, program and arguments, without redirections. */
  words: string[];
  /** The bare words after the program, two at most: `pr diff` in `gh pr diff 7 --stat`. */
  subcommand: string[];
  /** Program and subcommand. */
  name: string;
  /** Where it starts in the command line. */
  offset: number;
}

/** These only run the command that follows them. */
const WRAPPERS = new Set(['sudo', 'env', 'time', 'timeout', 'nohup', 'nice', 'exec']);

/** Their first operand is a file, a pattern or a host, never a subcommand. */
const TAKES_OPERANDS = new Set(
  `awk base64 bash cat cd chmod cp curl cut date diff du echo export fd file find grep head jq kill less ln ls mkdir mv
  mysql nl node pgrep pkill printf ps psql pytest python python3 readlink rg rm ruby scp sed sh sleep sort source
  sqlite3 ssh stat tail tar tee test touch tr tree type uniq wc wget which xargs yq zsh`.split(/\s+/),
);

/** What follows one of these is its object: a package, a pod, a branch. */
const VERBS =
  /^(?:add|apply|close|create|delete|describe|get|i|install|logs|open|pull|push|remove|restart|send|show|start|status|stop|uninstall|update|upgrade)$/;

/** They show text that something else wrote, so an error in their output is rarely their own. */
const VIEWERS =
  /^(?:(?:awk|cat|cd|cut|diff|echo|find|grep|head|jq|less|ls|nl|printf|pwd|rg|sed|sleep|sort|tail|tee|tr|true|uniq|wc|which|xargs|journalctl|Get-\w+|Select-\w+)(?: |$)|git (?:show|diff|log|grep|blame|status)|gh (?:\w+ (?:view|diff|list|checks)|api)|\S+ (?:\S+ )?(?:logs|capture\S*)(?: |$))/;

/** Group 3 is the rest of the line on which it opens. */
export const HERE_DOCUMENT = /<<-? ?(['"]?)(\w+)\1([^\n]*)\n[^]*?\n\t*\2(?=\n|$)/g;

/** A longer word is a message or a script. Unquoting it would mean parsing all that it holds. */
const LONG_WORD = 200;

/** Bash would take its backslashes for escapes. */
const WINDOWS_PATH = /^(?:(?:[A-Za-z]:|\.\.?|~)\\[\w.\\-]*|[\w.-]+(?:\\\w[\w.-]*)+\\?)$/;
/** PowerShell's way to run a quoted path. */
const CALL_OPERATOR = /(?<=^|[;\n] ?)&(?= )/g;

function programOf(word: string): string {
  // How PowerShell sets a variable.
  if (/^\$env:\w+(?:\+?=|$)/i.test(word)) return 'export';
  const file = word.replace(/^.*[\\/]/, '');
  return /\.(?:exe|cmd|bat)$/i.test(file) ? file.slice(0, -4).toLowerCase() : file;
}

function stageOf(command: Command): Stage | undefined {
  if (!command.name) return undefined;
  const typed = [command.name, ...command.args];
  const values = typed.map((word) =>
    word.type === 'Word' && word.text.length < LONG_WORD && !WINDOWS_PATH.test(word.text) ? word.value : word.text,
  );
  let start = 0;
  while (
    WRAPPERS.has(values[start] ?? '') ||
    (values[start] === 'command' && !/^-[vV]/.test(values[start + 1] ?? ''))
  ) {
    const next = values.findIndex((value, i) => i > start && !/^-|^\d|^\w+=/.test(value));
    if (next < 0) break;
    start = next;
  }
  const variables = command.prefix.flatMap((part) => (part.type === 'Assignment' ? [part.text] : []));
  const program = programOf(values[start] ?? '');
  const args = values.slice(start + 1);
  const subcommand = subcommandIn(program, args);
  return {
    program,
    args,
    words: [...variables, ...typed.map((word) => word.text)],
    subcommand,
    name: [program, ...subcommand].join(' '),
    offset: command.pos,
  };
}

/** The simple commands of a command line, in order. Those inside `$(…)` are part of an argument. Nothing is run. */
export function stagesOf(commandLine: string): Stage[] {
  const stages: Stage[] = [];
  const visit = (node: SyntaxNode): void => {
    if (node.type !== 'Command') return forEachChild(node, visit);
    const stage = stageOf(node);
    if (stage?.program) stages.push(stage);
  };
  visit(parse(commandLine.replace(CALL_OPERATOR, ' ')));
  return stages;
}

function subcommandIn(program: string, args: string[]): string[] {
  if (TAKES_OPERANDS.has(program))
    return args[0] === '-m' && args[1] && /^python/.test(program) ? args.slice(0, 2) : [];
  const words = program === 'git' && /^-[Cc]$/.test(args[0] ?? '') ? args.slice(2) : args;
  const [first = ''] = words;
  const grouped = program === 'git' ? /^(?:stash|worktree|remote|submodule|lfs)$/.test(first) : !VERBS.test(first);
  const leading = words.slice(0, grouped ? 2 : 1);
  const end = leading.findIndex((word) => !/^[a-z][a-z\d]*(?:[:_-][a-z][a-z\d]*){0,2}$/.test(word));
  return end < 0 ? leading : leading.slice(0, end);
}

/** Flags without their values. */
export function flagsOf({ args }: Stage): string[] {
  const end = args.indexOf('--');
  return (end < 0 ? args : args.slice(0, end)).flatMap((arg) => /^--?[A-Za-z][\w-]*(?==|$)/.exec(arg) ?? []);
}

export function textOf(stage: Stage): string {
  return stage.words.join(' ');
}

export function isViewer(stage: Stage): boolean {
  return VIEWERS.test(stage.name);
}

/** It does something, as opposed to moving about and showing things. */
export function doesWork(stage: Stage): boolean {
  return !isViewer(stage) && !/^(?:export|set|source|command|test|\[|Set-Location)$/.test(stage.program);
}

export function isMultiline(stage: Stage): boolean {
  return stage.args.some((arg) => arg.includes('\n'));
}

/** An argument vector as one command line. `bash -lc SCRIPT` is its script. */
export function commandLineOf(argv: readonly string[]): string {
  const [program = '', flag = '', script] = argv.filter(
    (word) => !/^-(?:NoProfile|NoLogo|NonInteractive)$/i.test(word),
  );
  if (script !== undefined && /(?:sh|powershell)(?:\.exe)?$/.test(program) && /^-(?:l?c|Command)$/.test(flag))
    return script;
  return argv.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)).join(' ');
}
