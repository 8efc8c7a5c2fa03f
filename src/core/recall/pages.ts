// A pasted page shares some words with any tip. What counts is what the person typed round it, and its errors.
import { errorsIn } from '../text/errors';
import { partsOf } from './subtasks';

export interface Passage {
  text: string;
  /** How many times the usual strength a tip needs for it. */
  bar: number;
  /** It is one of the things to do, so its best tip goes among the first. */
  isPart?: true;
  /** There are too many of these to embed each. */
  byWords?: true;
}

/** A text is a page past the first length if some of it was pasted, and past the second whatever it is. */
const PAGE = { pasted: 500, any: 1200 };
const PARAGRAPH = 450;
// These two are fitted to the sets in test/fixtures, each query put beside a page that has nothing to do with it.
const PAGE_BAR = 1.6;
const SENTENCE_BAR = 2.3;
const MAX_SENTENCES = 40;
const MAX_ERRORS = 3;
/** Only this much of each end is cut into sentences. */
const END = 4000;

/** A line of markup or of code. */
const PASTED = /^ *[^\p{L}\s`"'(]|^ *(?:const|var|let|import|function|export|module|Copyright)\b|\]\(|[;{}]$/mu;
const isTyped = (text: string): boolean => text.length <= PARAGRAPH && !PASTED.test(text);

/** What is matched, each by itself. The first is the whole task. */
export function passagesOf(task: string): Passage[] {
  const parts = partsOf(task).map((text): Passage => ({ text, bar: 1, isPart: true }));
  const unlisted = task.replace(/^ *(?:[-*]|\d+[.)]) +/gm, '');
  if (task.length <= (PASTED.test(unlisted) ? PAGE.pasted : PAGE.any)) return [{ text: task, bar: 1 }, ...parts];

  const paragraphs = task.trim().split(/\n[ \t\r]*\n/);
  const ends = task.length > 2 * END ? `${unlisted.slice(0, END)}\n${unlisted.slice(-END)}` : unlisted;
  const sentences = ends
    .split(/\r?\n|(?<=[.!?]) +(?=\p{Lu})/u)
    .filter((text) => text.trim().includes(' ') && isTyped(text));
  sentences.splice(MAX_SENTENCES / 2, Math.max(0, sentences.length - MAX_SENTENCES));
  const said = [
    ...[paragraphs[0] ?? '', paragraphs.at(-1) ?? ''].filter(isTyped),
    ...errorsIn(task).slice(0, MAX_ERRORS),
  ];
  return [
    { text: task, bar: PAGE_BAR },
    ...[...new Set(said)].map((text) => ({ text, bar: 1 })),
    ...parts.filter(({ text }) => isTyped(text)),
    ...sentences.map((text): Passage => ({ text, bar: SENTENCE_BAR, byWords: true })),
  ];
}
