// Finds tips that quote an error. It serves those that people and models wrote, which have no trigger to check.
import type { Advice } from '../tips/tip';

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[a-z\u00c0-\uffff][\w\u00c0-\uffff]*/g) ?? [];

/** One line for a tip, in the text that is searched. */
export function phrasesOf({ content, trigger, domain, tags, steps }: Advice): string {
  return ` ${wordsOf([content, trigger, ...steps, domain, ...tags].join(' ')).join(' ')} \n`;
}

/** Any program says these. */
const GENERIC =
  /\b(?:no such file or directory|command not found|permission denied|(?:with )?exit(?:ed)? (?:with )?(?:code|status)|enoent|error|fatal|failed|(?:type|value|key|syntax|reference|assertion|runtime)error)\b/g;
/** `EADDRINUSE`, `ERR_OSSL_EVP`, `TS2307`, `CrashLoopBackOff`. */
const CODE = /\b(?:E[A-Z]{5,}|[A-Z]{2,}_[A-Z_]{3,}|[A-Z]{1,3}\d{4}|(?:[A-Z][a-z]+){3,})\b/g;
const MIN_RUN = 3;
/** In letters that are quoted. Less will do where the tip also names the program that failed. */
const ENOUGH = 20;
const FOR_THE_PROGRAM = 10;
const MAX_WORDS = 30;
const MAX_CANDIDATES = 40;

/** The offsets in `phrases` of the lines of the tips that quote this error, the fullest quotation first. */
export function quoting(phrases: Buffer, error: string, programs: string[]): number[] {
  const words = wordsOf(error).slice(0, MAX_WORDS);
  const codes = (error.match(CODE) ?? []).map((name) => name.toLowerCase()).filter((name) => weightOf(name) > 0);
  const runs = words.slice(MIN_RUN - 1).map((_, i) => words.slice(i, i + MIN_RUN).join(' '));
  const lines = new Set<number>();
  for (const needle of [...codes, ...runs.filter((run) => weightOf(run) > 0)]) {
    for (let at = -1, found = 0; found < MAX_CANDIDATES && (at = phrases.indexOf(` ${needle} `, at + 1)) >= 0; found++)
      lines.add(phrases.lastIndexOf('\n', at) + 1);
  }
  const scoreOf = (start: number): number => {
    const line = phrases.toString('utf8', start, phrases.indexOf('\n', start));
    const has = (text: string): boolean => line.includes(` ${text} `);
    const quoted = words.filter((_, i) => runs.slice(Math.max(0, i - MIN_RUN + 1), i + 1).some(has));
    const named = programs.some((program) => has(wordsOf(program).join(' ')));
    return weightOf(quoted.join(' ')) + (codes.some(has) ? ENOUGH : 0) + (named ? FOR_THE_PROGRAM : 0);
  };
  return [...lines]
    .map((start) => ({ start, score: scoreOf(start) }))
    .filter(({ score }) => score >= ENOUGH)
    .sort((a, b) => b.score - a.score)
    .map(({ start }) => start);
}

const weightOf = (text: string): number => text.replace(GENERIC, '').replaceAll(' ', '').length;
