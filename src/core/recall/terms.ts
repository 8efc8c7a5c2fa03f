import { stemmer } from 'stemmer';
import type { Advice } from '../tips/tip';
import { COMMON_WORDS, STOP_WORDS, SYNONYMS } from './vocabulary';
import { bandIn } from './wordList';
import { WORDS_BY_FREQUENCY } from './wordsByFrequency';
import {} from '../text/collections';
import { memoised } from '../text/memo';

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
/** Tips repeat their words, so comparing many of them asks the same few things over and over. */
export const perWord = <T>(work: (word: string) => T): ((word: string) => T) => memoised(work, { limit: 50_000 });

function stem(word: string): string {
  if (!/^[a-z\d]+$/.test(word)) return word.slice(0, FOREIGN_STEM);
  const stemmed = stemmer(word);
  return synonyms.get(stemmed) ?? stemmed;
}

/** The terms of one word, identifier, path or flag. */
const termsOfCompound = perWord((compound) => {
  const words = compound
    .split(NAME.test(compound) ? /$/ : /[._:/-]+|(?<=[a-z])(?=[A-Z])/)
    .filter(Boolean)
    .map((word) => word.toLowerCase());
  const terms = words.filter((word) => !stopWords.has(word) && !/^\d{1,2}$/.test(word) && word.length > 1).map(stem);
  if (/^-[A-Za-z]$/.test(compound)) terms.push(compound);
  else if (words.length > 1 && words.length <= 6) terms.push(stem(words.join('')));
  else if (compound.startsWith('--')) terms.push(compound.toLowerCase());
  return terms;
});

/** The searchable terms of a text: stems, whole identifiers and flags, and character pairs. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  const spaced = text.normalize('NFKC').replace(UNSPACED_RUN, (run) => {
    for (let i = 0; i === 0 || i < run.length - 1; i++) terms.push(run.slice(i, i + 2));
    return ' ';
  });
  const unaccented = spaced.normalize('NFD').replace(/[\u0300-\u036f]/g, '');
  for (const compound of unaccented.match(COMPOUND) ?? [])
    for (const term of termsOfCompound(compound)) terms.push(term);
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

export function isEnglish(term: string): boolean {
  return bandIn(WORDS_BY_FREQUENCY, term) !== undefined;
}

/** The band of about the list's 1,900th word. */
const ORDINARY_BAND = 12;
/** So that the commonest words count about half, and the rarest almost as much as a name. */
const PER_BAND = 0.035;

/** How much a shared term suggests a shared subject: about 1 for an ordinary word, more for a name or an identifier. */
export const specificity: (term: string) => number = perWord((term) => {
  if (/^[\u3040-\u309f]+$/.test(term)) return 0.15;
  if (term.search(UNSPACED_RUN) === 0 || /^\d+$/.test(term)) return 0.7;
  if (!/^[a-z-]/.test(term)) return 1.15;
  const band = bandIn(WORDS_BY_FREQUENCY, term);
  const rarity = band === undefined ? 1.45 : 1 + PER_BAND * (band - ORDINARY_BAND);
  return commonStems.has(term) ? 0.3 * rarity : rarity;
});

/** Parts the fields in a tip's index line. */
export const FIELD_BREAK = '|';
/** Joins the words of the command that a tip is about. */
export const COMMAND_JOINT = '+';

/** A tip's terms in the compact form that is cached: its command, its domain, its lesson, and its details. */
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
    ...field(domain === 'general' ? '' : domain),
    FIELD_BREAK,
    ...field(trigger, subtask, ...tags, content),
    FIELD_BREAK,
    ...field(purpose, negative_example, ...steps),
    '',
  ].join(' ');
}
