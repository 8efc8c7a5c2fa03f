// Results go to stdout, and all else to stderr. Tip and transcript text never reaches a terminal as escape codes.
import { isAbsolute, relative } from 'node:path';
import { printable, printableJson } from '../core/text/phrases';

export function print(...lines: (string | false | undefined)[]): void {
  printLines(lines.filter((line) => typeof line === 'string'));
}

export function printLines(lines: string[]): void {
  process.stdout.write(`${printable(lines.join('\n'))}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${printableJson(value)}\n`);
}

export function warn(...lines: string[]): void {
  if (lines.length) process.stderr.write(`${printable(lines.join('\n'))}\n`);
}

/** From the working directory, where that is shorter. */
export function shortPath(path: string): string {
  const near = isAbsolute(path) ? relative(process.cwd(), path) : path;
  return near.startsWith('..') || !near ? path : near;
}

/** One line that rewrites itself, on a terminal only. `doing` stands there until there is something to count. */
export async function withProgress<T>(
  work: (onProgress: (done: number, total: number) => void) => Promise<T>,
  doing?: string,
): Promise<T> {
  const show = (text: string): void => void (process.stderr.isTTY && process.stderr.write(`\r${text.padEnd(30)}\r`));
  if (doing) show(`${doing}…`);
  try {
    return await work((done, total) => (total > 1 ? show(`${done + 1} of ${total}`) : undefined));
  } finally {
    show('');
  }
}
