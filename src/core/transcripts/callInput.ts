// What is kept of a call's input.

import { asObject, asString, asArray, isObject } from '../text/json';
import { commandLineOf } from '../text/shell';

const MAX_ARGUMENTS = 6;
/** The contents of files and plans say nothing about how a tool was called. */
const BULKY_ARGUMENT =
  /^(?:content|old_?str|new_?str|old_?text|new_?text|file_text|patch|plan|prompt|description|diff|code$|thought|task_progress|explanation)/i;

export function commandIn(input: unknown): string | undefined {
  const { command, cmd, keystrokes, commands } = asObject(input);
  const found =
    command ?? cmd ?? keystrokes ?? (Array.isArray(commands) ? commands.map(asString).join('\n') : commands);
  if (typeof found === 'string') return found;
  return Array.isArray(found) ? commandLineOf(asArray(found).map(asString)) : undefined;
}

export function shortArguments(input: unknown, cleanName: (text: string) => string): Record<string, string> {
  const kept: [string, string][] = [];
  for (const [name, value] of Object.entries(asObject(input))) {
    if (typeof value !== 'string' || !value || BULKY_ARGUMENT.test(name) || !/^[\w-]{1,24}$/.test(name)) continue;
    // The name is cleaned with the value: it may be all that marks `{"password": "…"}` as a secret.
    const pair = cleanName(`${name}=${value}`);
    if (pair.startsWith(`${name}=`)) kept.push([name, pair.slice(name.length + 1)]);
    if (kept.length === MAX_ARGUMENTS) break;
  }
  return Object.fromEntries(kept);
}

export function sizeOf(input: unknown): number {
  const values = isObject(input) ? Object.values(input) : [input];
  return values.reduce<number>((sum, value) => sum + asString(value).length, 0);
}
