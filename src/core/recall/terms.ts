import { stemmer } from 'stemmer';
import type { Advice } from '../tips/tip';
import { COMMON_WORDS, STOP_WORDS, SYNONYMS } from './vocabulary';
import { WORDS_BY_FREQUENCY } from './wordsByFrequency';

const stopWords = new Set(STOP_WORDS.split(/\s+/));
const synonyms = new Map(
  SYNONYMS.split('\n').flatMap((line) =>
    line.split(' ').map((word, _, [first = word]) => [stemmer(word), stemmer(first)]),
  ),
);
const commonStems = new Set(COMMON_WORDS.split(/\s+/).map((word) => stemmer(word)));

/** Scripts written without spaces, or with endings glued on. Pairs of characters stand in for their words. */
const UNSPACED = '\\u0e00-\\u0eff\\u1000-\\u109f\\u1780-\\u17ff\\u3040-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af';
const UNSPACED_RUN = new RegExp(`[${UNSPACED}]+`, 'g');
/** Anything but ASCII punctuation, spaces, and the blocks of symbols. `\p{L}` costs milliseconds to compile. */
const LETTER = 'A-Za-z0-9\\u00c0-\\u1fff\\u2c00-\\u2dff\\ua000-\\ud7ff\\uf900-\\ufdff';
const COMPOUND = new RegExp(`-{0,2}[${LETTER}]+(?:[._:/-]{1,2}[${LETTER}]+)*`, 'g');
/** `GitHub` and `TypeScript` are one word each, unlike `readFile` and `TypeError`. */
const NAME = /^[A-Z][a-z]+(?!Error|Exception)[A-Z][A-Za-z]{1,5}$/;
/** In other alphabets, endings vary and the first letters don't. */
const FOREIGN_STEM = 5;
const MAX_REMEMBERED = 50_000;

/** Tips repeat their words, so comparing many of them asks the same few things over and over. */
function remembering<T>(work: (word: string) => T): (word: string) => T {
  const answers = new Map<string, T>();
  return (word) => {
    if (answers.size >= MAX_REMEMBERED) answers.clear();
    if (!answers.has(word)) answers.set(word, work(word));
    return answers.get(word) as T;
  };
}

const stemOf = remembering(stemmer);

function stem(word: string): string {
  if (!/^[a-z\d]+$/.test(word)) return word.slice(0, FOREIGN_STEM);
  const stemmed = stemOf(word);
  return synonyms.get(stemmed) ?? stemmed;
}

/** The searchable terms of a text: stems, whole identifiers and flags, and character pairs. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  const spaced = text.normalize('NFKC').replace(UNSPACED_RUN, (run) => {
    for (let i = 0; i === 0 || i < run.length - 1; i++) terms.push(run.slice(i, i + 2));
    return ' ';
  });
  for (const [compound] of spaced
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .matchAll(COMPOUND)) {
    const words = compound
      .split(NAME.test(compound) ? /$/ : /[._:/-]+|(?<=[a-z])(?=[A-Z])/)
      .filter(Boolean)
      .map((word) => word.toLowerCase());

    for (const word of words)
      if (!stopWords.has(word) && !/^\d{1,2}$/.test(word) && word.length > 1) terms.push(stem(word));
    if (/^-[A-Za-z]$/.test(compound)) terms.push(compound);
    else if (words.length > 1 && words.length <= 6) terms.push(stem(words.join('')));
    else if (compound.startsWith('--')) terms.push(compound.toLowerCase());
  }
  // `go` is a stop word in a sentence, and a language here.
  if (/\bgo (?:test|build|run|mod|vet|get|install|generate|code|module|package)|\.go\b|`go`|\bgolang\b/i.test(text))
    terms.push('golang');
  return terms;
}

/** Whether a text is bare keywords, as typed into a search box, and not a sentence. */
export function isKeywords(text: string): boolean {
  return !text
    .toLowerCase()
    .split(/[^a-z]+/)
    .some((word) => stopWords.has(word));
}

/** In characters from the start of the list, or -1. */
const positionOf = remembering((term) => WORDS_BY_FREQUENCY.indexOf(` ${term} `));

export function isEnglish(term: string): boolean {
  return positionOf(term) >= 0;
}

/** How much a shared term suggests a shared subject: about 1 for an ordinary word, more for a name or an identifier. */
export function specificity(term: string): number {
  if (/^[\u3040-\u309f]+$/.test(term)) return 0.15;
  if (term.search(UNSPACED_RUN) === 0 || /^\d+$/.test(term)) return 0.7;
  if (!/^[a-z-]/.test(term)) return 1.15;
  const position = positionOf(term);
  const rarity = position < 0 ? 1.45 : 1 + 0.33 * Math.log10(Math.max(position, 500) / ORDINARY_POSITION);
  return commonStems.has(term) ? 0.3 * rarity : rarity;
}

/** About the list's 1,500th word. */
const ORDINARY_POSITION = 10_000;

/** Parts the fields in a tip's index line. */
export const FIELD_BREAK = '|';
/** Joins the words of the command that a tip is about. */
export const COMMAND_JOINT = '+';

/** A tip's terms in the compact form that is cached: its command, when it applies, what it says, and its details. */
export function indexTerms({
  trigger,
  domain,
  subtask,
  tags,
  content,
  purpose,
  negative_example,
  steps,
  match,
}: Advice): string {
  const seen = new Set<string>();
  const field = (...texts: (string | undefined)[]): string[] =>
    termsOf(texts.join('\n')).filter((term) => !seen.has(term) && seen.add(term));
  const command = new Set(termsOf(`${match?.program ?? ''} ${match?.subcommand ?? ''}`));
  return [
    command.size > 1 ? [...command].join(COMMAND_JOINT) : '',
    ...field(trigger, domain === 'general' ? '' : domain, subtask, ...tags),
    FIELD_BREAK,
    ...field(content),
    FIELD_BREAK,
    ...field(purpose, negative_example, ...steps),
    '',
  ].join(' ');
}
