import { count } from '../text/phrases';
import type { Reason } from './rank';
import { termsOf } from './terms';

const SHOWN_WORDS = 5;

/** The user's own words, and not their stems. */
function wordsBehind(terms: string[], text: string): string {
  const words = text
    .slice(0, 4000)
    .split(/[\s,;"'`()]+/)
    .filter((word) => termsOf(word).some((term) => terms.includes(term)));
  return [...new Set(words.map((word) => word.replace(/[.:?!]+$/, '').slice(0, 30)))].slice(0, SHOWN_WORDS).join(', ');
}

/** Why a tip was recalled. */
export function explain(reasons: Reason[]): string {
  const phrases = reasons.map((reason) => {
    if (reason.kind === 'habit') return `a mistake made in ${count(reason.sessions, 'session')}`;
    if (reason.kind === 'subtask') return `for the subtask "${reason.subtask}"`;
    if (reason.kind === 'model') return 'placed by the model';
    const words = wordsBehind(reason.terms, reason.text);
    if (reason.kind === 'context') return `the open file or its problems${words ? ` (${words})` : ''}`;
    return words ? `matches ${words}` : 'close in meaning';
  });
  return phrases.join('; ');
}
