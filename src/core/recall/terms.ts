import { stemmer } from 'stemmer';
import type { Advice } from '../tips/tip';
import { COMMON_WORDS, STOP_WORDS } from './vocabulary';

const stopWords = new Set(STOP_WORDS.split(/\s+/));
let commonStems: Set<string> | undefined;

/** Scripts written without spaces, or with endings glued on. Pairs of characters stand in for their words. */
const UNSPACED = '\\u0e00-\\u0eff\\u1000-\\u109f\\u1780-\\u17ff\\u3040-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af';
const UNSPACED_RUN = new RegExp(`[${UNSPACED}]+`, 'g');
/** Anything but ASCII punctuation, spaces, and the blocks of symbols. `\p{L}` costs milliseconds to compile. */
const LETTER = 'A-Za-z0-9\\u00c0-\\u1fff\\u2c00-\\u2dff\\ua000-\\ud7ff\\uf900-\\ufdff';
const COMPOUND = new RegExp(`-{0,2}[${LETTER}]+(?:[._:/-]{1,2}[${LETTER}]+)*`, 'g');
/** In other alphabets, endings vary and the first letters don't. */
const FOREIGN_STEM = 5;

function stem(word: string): string {
  return /^[a-z\d]+$/.test(word) ? stemmer(word) : word.slice(0, FOREIGN_STEM);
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
      .split(/[._:/-]+|(?<=[a-z])(?=[A-Z])/)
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

/** From 0 to 1: how much a shared term suggests a shared subject. */
export function specificity(term: string): number {
  commonStems ??= new Set(COMMON_WORDS.split(/\s+/).map(stem));
  if (commonStems.has(term)) return 0.3;
  if (/^[\u3040-\u309f]+$/.test(term)) return 0.15;
  return term.search(UNSPACED_RUN) === 0 || /^\d+$/.test(term) ? 0.6 : 1;
}

/** A tip's terms in the compact form that is cached: those of what it is about, a bar, and those of its details. */
export function indexTerms(advice: Advice): string {
  const subject = new Set(
    termsOf(
      [
        advice.content,
        advice.trigger,
        advice.domain === 'general' ? '' : advice.domain,
        advice.subtask,
        ...advice.tags,
      ].join('\n'),
    ),
  );
  const details = new Set(
    termsOf([advice.purpose, advice.negative_example, ...advice.steps].join('\n')).filter((term) => !subject.has(term)),
  );
  return [...subject, '|', ...details].join(' ');
}
