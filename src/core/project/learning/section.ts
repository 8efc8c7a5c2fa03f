import { listOf } from '../../text/phrases';
import { Problem } from '../../text/problem';
import { readLines, withSource, type Input } from '../../transcripts/source';
import type { LineRange } from './digest';

const LISTED_HEADINGS = 8;

interface Heading {
  line: number;
  level: number;
  text: string;
}

export async function headingsOf(input: Input): Promise<Heading[]> {
  const headings: Heading[] = [];
  const decoder = new TextDecoder();
  let line = 0;
  let fenced = false;
  const see = (bytes: Buffer): void => {
    const text = decoder.decode(bytes.subarray(0, 400)).trimEnd();
    const [, marks, heading] = /^(#{1,6})[ \t]+(.+?)(?: #+)?$/.exec(text) ?? [];
    line++;
    if (/^\s*(?:```|~~~)/.test(text)) fenced = !fenced;
    else if (!fenced && marks && heading) headings.push({ line, level: marks.length, text: heading });
  };
  await withSource(input, async (source) => see((await readLines(source, 0, see)).unfinished));
  return headings;
}

/** From a Markdown heading, in any letter case, to the next heading of the same or a higher level. */
export async function sectionLines(input: Input, title: string): Promise<LineRange> {
  const headings = await headingsOf(input);
  const wanted = title
    .replace(/^#+\s*/, '')
    .trim()
    .toLowerCase();
  const start = headings.find(({ text }) => text.toLowerCase() === wanted);
  if (!start) {
    const known = headings.slice(0, LISTED_HEADINGS).map(({ text }) => `"${text}"`);
    throw new Problem(`it has no section "${title}"${known.length ? `; its headings include ${listOf(known)}` : ''}`);
  }
  const end = headings.find((heading) => heading.line > start.line && heading.level <= start.level);
  return { first: start.line, last: end ? end.line - 1 : Infinity };
}
