import { existsSync, statSync } from 'node:fs';
import { check, describeHits, MAX_CHECKED_BYTES } from '../../core/project/foresight/check';
import { readUtf8 } from '../../core/system/files';
import { count } from '../../core/text/phrases';
import { causeOf, Problem } from '../../core/text/problem';
import { inputFrom } from '../input';
import { printJson, printLines } from '../output';
import { here } from '../store';

async function textOf(given: string): Promise<string> {
  const input = await inputFrom(given);
  if (typeof input !== 'string') return input.text;
  const isFile = existsSync(input) && statSync(input).isFile();
  // A mistyped file name must not pass as a command with nothing wrong in it.
  if (!isFile && /^\S+\.(?:md|txt|sh|jsonl?)$/.test(input)) throw new Problem(`${input}: no such file.`);
  if (!isFile) return input;
  try {
    if (statSync(input).size > MAX_CHECKED_BYTES) throw new Problem(`it is over ${MAX_CHECKED_BYTES / 2 ** 20} MB`);
    return readUtf8(input);
  } catch (error) {
    throw new Problem(`${input}: ${causeOf(error)}.`);
  }
}

export async function run(given: string, options: { strict?: boolean; json?: boolean }): Promise<void> {
  const steps = await check(here(), await textOf(given));
  const warned = steps.filter(({ warnings }) => warnings.length).length;
  if (options.strict && warned) process.exitCode = 1;
  if (!options.json)
    return printLines([
      ...describeHits(steps),
      `${count(steps.length, 'step')} checked, ${warned || 'none'} with a warning.`,
    ]);
  const ids = (tips: { id: string }[]): string[] => tips.map(({ id }) => id);
  printJson(
    steps.map(({ line, step, risk, warnings, related }) => ({
      risk,
      tips: ids(warnings),
      related: ids(related),
      line,
      step,
    })),
  );
}
