import { termsOf } from '../recall/terms';

/** "The biggest risk" and "our risks" both ask about the main risk. */
const MAIN = /\b(?:biggest|primary|top|key|greatest|largest|chief|principal|major|our|project['’]s)\b/gi;

/** Gives a test of whether the text has every word of a topic's title. Ranking can miss those: they are often common. */
export function namedIn(text: string): (title: string) => boolean {
  let asked: Set<string> | undefined;
  return (title) => {
    const terms = termsOf(title);
    asked ??= new Set(termsOf(text.replace(MAIN, '$& main')));
    return terms.length > 0 && terms.every((term) => asked?.has(term));
  };
}
