// A note's file is our text between two markers, and a person's text round it.
import { compareText } from '../text/collections';
import { hashOf } from '../text/hash';
import { Problem } from '../text/problem';

const NOTE_VERSION = 1;
const START = `<!-- trajectory-tips note, version ${NOTE_VERSION}. Text that you add is kept. -->`;
const STARTS = /^<!-- trajectory-tips note, version (\d+)\b.*-->$/;
/** It lists a short hash of each line that we wrote, so a line that a person put among them can be told apart. */
const ENDS = /^<!-- end of the generated text:([\da-f ]*)-->$/;

/** Formatters change spacing and escapes, and that makes no line a person's. */
const markOf = (line: string): string => hashOf(line.replace(/[\s\\]/g, '')).slice(0, 6);
const marksOf = (text: string): string[] =>
  text
    .split('\n')
    .filter((line) => line.trim())
    .map(markOf);
const joined = (lines: string[]): string =>
  lines
    .join('\n')
    .replace(/^(?:[ \t]*\n)+/, '')
    .trimEnd();

export interface NoteParts {
  above: string;
  generated: string;
  below: string;
}

/** `fresh` is the text that is about to be written. It shows which lines are ours where a marker has been removed. */
export function splitNote(file: string, fresh = ''): NoteParts {
  const lines = file.split(/\r?\n/);
  const start = lines.findIndex((line) => STARTS.test(line));
  const end = lines.findLastIndex((line) => ENDS.test(line));
  if (Number(STARTS.exec(lines[start] ?? '')?.[1]) > NOTE_VERSION)
    throw new Problem('it was written by a newer Trajectory Tips');
  // A merge can leave two of each marker.
  const listed = lines.flatMap((line) => ENDS.exec(line)?.[1]?.split(' ') ?? []);
  const ours = new Set(end < 0 ? marksOf(fresh) : listed);
  const inside = lines
    .slice(start + 1, end < 0 ? undefined : end)
    .filter((line) => !STARTS.test(line) && !ENDS.test(line));
  const added = joined(inside.filter((line) => !ours.has(markOf(line)))).replace(/\n{3,}/g, '\n\n');
  return {
    above: joined(lines.slice(0, Math.max(0, start))),
    generated: joined(inside.filter((line) => !line.trim() || ours.has(markOf(line)))),
    below: [added, end < 0 ? '' : joined(lines.slice(end + 1))].filter(Boolean).join('\n\n'),
  };
}

export const isNote = (file: string): boolean => file.split(/\r?\n/).some((line) => STARTS.test(line));

export const paragraphsOf = (...texts: string[]): string[] =>
  [...new Set(texts.flatMap((text) => text.split(/\n{2,}/)))].filter(Boolean);

/** Two people's copies of a note: the history that reaches later, and what either has added and neither taken out. */
export function mergeNotes(files: { base: string; ours: string; theirs: string }): NoteParts {
  const lastDay = ({ generated }: NoteParts): string =>
    generated
      .match(/(?<=^\[\^\d+\]: )\d{4}-\d\d-\d\d/gm)
      ?.sort()
      .at(-1) ?? '';
  const sides = [splitNote(files.ours), splitNote(files.theirs)].sort(
    (a, b) => compareText(lastDay(b), lastDay(a)) || compareText(joinNote(a), joinNote(b)),
  );
  const ownOf = ({ above, below }: NoteParts): string[] => paragraphsOf(above, below);
  const dropped = ownOf(splitNote(files.base)).filter((each) => sides.some((side) => !ownOf(side).includes(each)));
  const kept = (part: 'above' | 'below'): string[] =>
    paragraphsOf(...sides.map((side) => side[part])).filter((each) => !dropped.includes(each));
  const above = kept('above');
  const below = kept('below').filter((each) => !above.includes(each));
  return { above: above.join('\n\n'), generated: sides[0]?.generated ?? '', below: below.join('\n\n') };
}

export function joinNote({ above, generated, below }: NoteParts): string {
  const end = `<!-- end of the generated text: ${marksOf(generated).join(' ')} -->`;
  return `${[above, START, generated.trimEnd(), end, below].filter(Boolean).join('\n\n')}\n`;
}
