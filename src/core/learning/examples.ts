// Commands and errors as a tip shows them: without what was true of one run or one machine only.
import { slashed, withinProject } from '../text/paths';
import { oneLine } from '../text/phrases';
import type { Stage } from '../text/shell';
import type { Match } from '../tips/tip';

const ABSOLUTE_PATH = /(?<![\w.:/~\\…)}*-])(?:[A-Za-z]:[\\/]|\/(?=[\w.@-]+\/))[^\s"'`:;,()|&<>]*/g;
const HOME = /^(?:[a-z]:|\/mnt\/[a-z])?\/(?:(?:Users|home)\/[^/]+|root)(?=\/|$)/i;
/** A Windows account is often named in full, and a path is otherwise taken to end at a space. */
const SPACED_HOME = /\b([A-Za-z]:[\\/]{1,2}Users[\\/]{1,2})[\p{L}.'-]{1,30}(?: \p{Lu}[\p{L}.'-]{0,30}){1,3}(?=[\\/])/gu;
const SYSTEM = /^\/(?:usr|bin|etc|opt|dev|proc|var\/(?:run|lib|log))\//;

/** Text with no path of the machine that it came from. */
export function portable(text: string, root: string | undefined): string {
  // The root goes first, as a whole: it may hold spaces.
  const rooted = root && /\s/.test(root) ? text.replaceAll(root, '.') : text;
  return rooted.replace(SPACED_HOME, '$1user').replace(ABSOLUTE_PATH, (found) => {
    // An error often shows a Windows path as source code would, with each backslash doubled.
    const path = slashed(found.replaceAll('\\\\', '\\'));
    if (SYSTEM.test(path)) return found;
    const parts = path.replace(HOME, '~').split('/');
    return withinProject(path, root) ?? (parts[0] === '~' && parts.length <= 4 ? parts.join('/') : `…/${parts.at(-1)}`);
  });
}

const MAX_EXAMPLE = 140;

/** A command with the operands of that one run replaced by placeholders. */
export function exampleOf(stage: Stage, root: string | undefined): string {
  // A script, a host or a settings file is part of how the command is run; other files are what it ran on.
  const runsScript = /^(?:python[\d.]*|node|ruby|perl|php|bun|deno|tsx|npx|uv|(?:ba|z)?sh|pwsh|ssh|curl|source)$/.test(
    stage.program,
  );
  const script = runsScript
    ? stage.words.findIndex((word, i) => i > 0 && /\.\w+$/.test(word) && !/[._](?:test|spec)\.|=/.test(word))
    : -1;
  const isOperand = (i: number): boolean =>
    i !== script && !/^(?:-[crfp]|--(?:config|file|project|\w+-file))$/.test(stage.words[i - 1] ?? '');
  const words = stage.words.map((typed, i) => {
    const word = portable(typed, root);
    const isValue = /^-/.test(stage.words[i - 1] ?? '');
    if (i === 0 || /^-[\w-]*$/.test(word)) return word;
    if (word.includes('\n') || (word.length > 40 && /\s/.test(word)))
      return word.replace(/^(--?[\w-]+=|\w+=)?[^]*/, '$1"…"');
    if (/^\d{2,}$/.test(word) && !isValue) return '<number>';
    if (/^(?=.*\d)[\da-f]{7,40}$/.test(word)) return '<commit>';
    if (word.includes('…/')) return word.replace(/…\/[^\s"')]*/g, '<file>');
    if (isOperand(i) && /^["']?[\w./@-]*[\w-]\.[a-z]{1,5}["']?$/.test(word)) return '<file>';
    return word.replace(/\/\d{2,}(?=\/|$)/g, '/<number>');
  });
  return oneLine(words.filter((word, i) => !word.startsWith('<') || word !== words[i - 1]).join(' '), MAX_EXAMPLE);
}

/** An error line as a quotation. */
export function quote(error: string, limit = 110): string {
  return `"${oneLine(error.replace(/^(?:(?:error|fatal): |[\^×✖] )/i, '').replace(/,? see:? \S+.*$/i, ''), limit)
    .replaceAll('"', "'")
    .replace(/\.$/, '')}"`;
}

export function nameFrom(stage: Stage, depth: number): string {
  return [stage.program, ...stage.subcommand.slice(0, depth)].join(' ');
}

/** The checkable part of a trigger, from a name such as `gh pr diff`. */
export function matchOf(name: string, more: Match = {}): Match {
  const [program, ...subcommand] = name.split(' ');
  return { program, ...(subcommand.length ? { subcommand: subcommand.join(' ') } : {}), ...more };
}

export function programIn(name: string): string {
  return name.split(' ', 1)[0] ?? name;
}
