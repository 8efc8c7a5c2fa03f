import { stripVTControlCharacters } from 'node:util';

// eslint-disable-next-line no-control-regex
const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\udb40[\udc00-\udc7f]/g;

/**
 * Text that is safe on a terminal and in a file: no escape sequences, control or direction-override characters, and
 * none of the tag characters that a model reads and a person can't see.
 */
export function printable(text: string): string {
  if (text.search(CONTROL) < 0) return text;
  return stripVTControlCharacters(text).replace(/\r\n?/g, '\n').replace(CONTROL, '');
}

/** JSON that is as safe, and has the same value. `JSON.stringify` escapes only the first 32 control characters. */
export function printableJson(value: unknown): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, null, 2).replace(CONTROL, (found) => found.split('').map(escaped).join(''));
}

/** Text as it reads, for a pattern to look at: without invisible characters, and with look-alike forms made plain. */
export function asRead(text: string): string {
  return /[^ -~\n]/.test(text) ? text.normalize('NFKC').replace(/\p{Default_Ignorable_Code_Point}/gu, '') : text;
}

/** One line of at most `limit` characters, cut at a word where one is near. */
export function oneLine(text: string, limit = Infinity): string {
  const line = text.replace(/\s+/g, ' ').trim();
  if (line.length <= limit) return line;
  const space = line.lastIndexOf(' ', limit - 1);
  return `${line.slice(0, space > limit * 0.6 ? space : limit - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** A Markdown code span, whatever backticks the text holds. */
export function code(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const fence = '`'.repeat(longest + 1);
  return longest ? `${fence} ${text} ${fence}` : `${fence}${text}${fence}`;
}

export function count(n: number, noun: string, plural = `${noun}s`): string {
  return `${String(n).replace(/\B(?=(\d{3})+$)/g, ',')} ${n === 1 ? noun : plural}`;
}

/** "a", "a and b", "a, b and c". */
export function listOf(items: readonly string[], conjunction = 'and'): string {
  return items.length > 1 ? `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1)}` : items.join('');
}

export function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Splits prose at sentence ends and line breaks. */
export function sentences(text: string): string[] {
  return text
    .split(/(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|etc)\.) +(?=[\p{Lu}`"*])|(?<=[。！？])|\n/u)
    .map((sentence) => sentence.trim())
    .filter(Boolean);
}

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

/** "just now", "5 minutes ago". */
export function ago(time: string, now: Date): string {
  const passed = now.getTime() - Date.parse(time);
  const [unit, length] = UNITS.find(([, each]) => passed >= each) ?? [];
  return unit ? `${count(Math.floor(passed / length), unit)} ago` : 'just now';
}
