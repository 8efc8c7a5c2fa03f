// Finds tips that quote an error. It serves those that people and models wrote, which have no trigger to check.
import { weaklyMemoised, memoised } from '../text/memo';
import type { Advice } from '../tips/tip';

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[a-z\u00c0-\uffff][\w\u00c0-\uffff]*/g) ?? [];

/** One line for a tip, in the text that is searched. */
export function phrasesOf({ content, trigger, domain, tags, steps }: Advice): string {
  return ` ${wordsOf([content, trigger, ...steps, domain, ...tags].join(' ')).join(' ')} \n`;
}

/** Any program says these. */
const GENERIC =
  `no such file or directory,command not found,permission denied,with exit code,exit code,exit status,exited with,enoent,error,fatal,failed,typeerror,valueerror,keyerror,syntaxerror,referenceerror,assertionerror,runtimeerror`.split(
    ',',
  );
/** `EADDRINUSE`, `ERR_OSSL_EVP`, `TS2307`, `CrashLoopBackOff`. */
const CODE = /\b(?:E[A-Z]{5,}|[A-Z]{2,}_[A-Z_]{3,}|[A-Z]{1,3}\d{4}|(?:[A-Z][a-z]+){3,})\b/g;
const MIN_RUN = 3;
/** In letters that are quoted. Less will do where the tip also names the program that failed. */
const ENOUGH = 20;
const FOR_THE_PROGRAM = 10;
const MAX_WORDS = 30;
/** For each phrase. If more tips than this quote it, it does not tell them apart. */
const MAX_CANDIDATES = 12;
const NEWLINE = 10;

/** Gives the offsets of the lines that have a phrase. A replay looks for the same few again and again. */
const searchOf = weaklyMemoised((phrases: Buffer) =>
  memoised((phrase: string) => {
    const starts: number[] = [];
    // With a space in front, the search would stop at every word.
    for (let at = -1; starts.length < MAX_CANDIDATES && (at = phrases.indexOf(`${phrase} `, at + 1)) >= 0;)
      starts.push(phrases.lastIndexOf(NEWLINE, at) + 1);
    return starts;
  }),
);

/** The offsets in `phrases` of the lines of the tips that quote this error, the fullest quotation first. */
export function quoting(phrases: Buffer, error: string, programs: string[]): number[] {
  const words = wordsOf(error).slice(0, MAX_WORDS);
  const codes = (error.match(CODE) ?? []).map((name) => name.toLowerCase()).filter((name) => weightOf(name) > 0);
  const runs = words.slice(MIN_RUN - 1).map((_, i) => words.slice(i, i + MIN_RUN).join(' '));
  const lines = new Set([...codes, ...runs.filter((run) => weightOf(run) > 0)].flatMap(searchOf(phrases)));
  const names = programs.map((program) => wordsOf(program).join(' '));
  const scoreOf = (start: number): number => {
    const line = phrases.toString('utf8', start, phrases.indexOf(NEWLINE, start));
    const has = (text: string): boolean => line.includes(` ${text} `);
    const found = runs.map(has);
    const quoted = words.filter((_, i) => found.slice(Math.max(0, i - MIN_RUN + 1), i + 1).includes(true));
    return weightOf(quoted.join(' ')) + (codes.some(has) ? ENOUGH : 0) + (names.some(has) ? FOR_THE_PROGRAM : 0);
  };
  return [...lines]
    .map((start) => ({ start, score: scoreOf(start) }))
    .filter(({ score }) => score >= ENOUGH)
    .sort((a, b) => b.score - a.score)
    .map(({ start }) => start);
}

const weightOf = (text: string): number =>
  GENERIC.reduce((rest, phrase) => rest.replaceAll(` ${phrase} `, ' '), ` ${text} `).replaceAll(' ', '').length;
