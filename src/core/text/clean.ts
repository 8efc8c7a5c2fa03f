import { printable } from './phrases';
import { redact } from './redact';

const GAP = '\n[…]\n';
/** A cut can part a secret from the words that give it away, so each end is cleaned with this much more of the text. */
const MARGIN = 80;

const wholeWords = (head: string): string => head.slice(0, Math.max(head.lastIndexOf(' '), head.lastIndexOf('\n'), 0));

/** The end of a text from its first full line, or else from its first full word. */
function fromLineStart(tail: string): string {
  const lineBreak = tail.trimEnd().indexOf('\n');
  return lineBreak >= 0 ? tail.slice(lineBreak + 1) : tail.replace(/^\S*\s*/, '');
}

/** The start and the end of a long text, where errors are. It may still hold secrets. */
export function clip(text: string, limit: number): string {
  const half = limit >> 1;
  return text.length <= limit ? text : wholeWords(text.slice(0, half)) + GAP + fromLineStart(text.slice(-half));
}

/** Outside text as we may keep it: short, printable and with no secrets. */
export function clean(text: string, limit: number): string {
  const safe = (part: string): string => redact(printable(part));
  const half = limit >> 1;
  if (text.length <= limit + 2 * MARGIN) return own(clip(safe(text), limit));
  const head = safe(text.slice(0, half + MARGIN)).slice(0, -MARGIN);
  const tail = safe(text.slice(-half - MARGIN)).slice(MARGIN);
  return own(wholeWords(head) + GAP + fromLineStart(tail));
}

/** The same for only the start of a text. */
export function glimpse(text: string, limit: number): string {
  if (text.length <= limit + MARGIN) return clean(text, Infinity);
  return own(`${wholeWords(redact(printable(text.slice(0, limit + MARGIN))).slice(0, -MARGIN))} […]`);
}

/** A slice keeps its whole source string alive. A copy lets a megabyte of tool output go. */
function own(text: string): string {
  return ` ${text}`.slice(1);
}
