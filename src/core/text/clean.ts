import { printable } from './phrases';
import { redact } from './redact';

const GAP = '\n[…]\n';

/**
 * The start and the end of a long text. A cut falls between words, and the end starts on a line of its own where it
 * can, so that no secret is parted from the words that give it away.
 */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const half = limit >> 1;
  const head = text.slice(0, half);
  const tail = text.slice(-half);
  const lineBreak = tail.indexOf('\n');
  const rest = lineBreak >= 0 && lineBreak < half - 1 ? tail.slice(lineBreak + 1) : tail.replace(/^(?:\S*\s*){3}/, '');
  const clipped = head.slice(0, Math.max(head.lastIndexOf(' '), head.lastIndexOf('\n'), 0)) + GAP + rest;
  // A slice keeps its whole source string alive. The copy lets a megabyte of tool output go.
  return Buffer.from(clipped).toString();
}

/** Outside text as we may keep it: short, printable and with no secrets. */
export function clean(text: string, limit: number): string {
  return redact(printable(clip(text, limit)));
}
