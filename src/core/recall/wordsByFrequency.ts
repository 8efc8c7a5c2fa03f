// The build replaces this module with its result, so that no bundle loads the tokenizer for it.
import tokens from 'gpt-tokenizer/bpeRanks/o200k_base';
import { stemmer } from 'stemmer';

/** Beyond this a tokenizer's order says little, and the list would only grow. */
const TOKENS = 100_000;

/** English stems, commonest first, separated by spaces. A tokenizer's vocabulary is in order of frequency. */
export const WORDS_BY_FREQUENCY = [
  ...new Set(
    tokens
      .slice(0, TOKENS)
      .flatMap((token) => (typeof token === 'string' && /^ [a-z]{2,}$/.test(token) ? stemmer(token.slice(1)) : [])),
  ),
].join(' ');
