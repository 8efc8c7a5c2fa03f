// The build replaces this module with its result, so that no bundle loads the tokenizer for it.
import tokens from 'gpt-tokenizer/bpeRanks/o200k_base';
import { stemmer } from 'stemmer';
import { packWords } from './wordList';

/** Beyond this a tokenizer's order says little, and the list would only grow. */
const TOKENS = 100_000;

/** English stems, for `bandIn`. A tokenizer's vocabulary is in order of frequency. */
export const WORDS_BY_FREQUENCY = packWords([
  ...new Set(
    tokens
      .slice(0, TOKENS)
      .flatMap((token) => (typeof token === 'string' && /^ [a-z]{2,}$/.test(token) ? stemmer(token.slice(1)) : [])),
  ),
]);
