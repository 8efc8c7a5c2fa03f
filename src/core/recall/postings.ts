// Which tips have a term. One command asks about a dozen terms, so nothing is indexed until it is asked for.
import { FIELD_BREAK } from './terms';

export interface Posting {
  position: number;
  /** Which field of the tip's index line has the term, from 0. */
  field: number;
}

/** An editor stays open for days, and each keystroke brings a term. */
const MAX_REMEMBERED = 5000;

export class Postings {
  private readonly text: string;
  private readonly byTerm = new Map<string, Posting[]>();
  private readonly byLetter = new Map<string, string[]>();

  constructor(readonly lines: readonly string[]) {
    this.text = lines.join('');
  }

  /** For each term, in order of position. */
  of(terms: string[]): Posting[][] {
    if (this.byTerm.size > MAX_REMEMBERED) this.byTerm.clear();
    const unseen = terms.filter((term) => !this.byTerm.has(term));
    if (unseen.length) this.search(unseen);
    return terms.map((term) => this.byTerm.get(term) ?? []);
  }

  /** The tips' distinct words that begin with a letter from a to z. */
  wordsFrom(letter: string): string[] {
    const words =
      this.byLetter.get(letter) ??
      [...new Set(this.text.match(wholeTerms(`${letter}\\w+`)))].map((word) => word.trim());
    this.byLetter.set(letter, words);
    return words;
  }

  private search(terms: string[]): void {
    const { text, lines, byTerm } = this;
    for (const term of terms) byTerm.set(term, []);
    // Of the characters that are special in a pattern, a term can hold only the dot.
    const pattern = wholeTerms(terms.join('|').replaceAll('.', '\\.'));
    let [position, end, field, fieldEnd] = [-1, 0, 0, 0];
    for (let match; (match = pattern.exec(text));) {
      const offset = match.index;
      if (offset >= end) {
        let start = end;
        while (offset >= end) end = (start = end) + (lines[++position] as string).length;
        field = 0;
        fieldEnd = text.indexOf(FIELD_BREAK, start);
      }
      for (; fieldEnd >= 0 && fieldEnd < offset; field++) fieldEnd = text.indexOf(FIELD_BREAK, fieldEnd + 1);
      byTerm.get(match[0].slice(1))?.push({ position, field });
    }
  }
}

function wholeTerms(pattern: string): RegExp {
  return new RegExp(` (?:${pattern})(?= )`, 'g');
}

let latest: Postings | undefined;

/** A task's parts, and the next keystroke, ask the same tips about mostly the same terms. */
export function postingsOf(index: readonly string[]): Postings {
  if (latest?.lines.length !== index.length || latest.lines.some((line, position) => line !== index[position]))
    latest = new Postings([...index]);
  return latest;
}
