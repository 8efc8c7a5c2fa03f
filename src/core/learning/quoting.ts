// How much of an error a tip may quote. Whoever wrote the error chose its words, so only a report of failure gets in.
import { asRead } from '../text/phrases';

const ORDER =
  /(?:^|[.:;,!] +| [-–—] )(?:(?:first|now|just|also|to fix (?:this|it),?) )*(?:(?:always|never|don't|do not|you (?:must|should|need to|have to)|make sure|be sure|remember to) |(?:run|execute|try|install|add|use|prefer|set|post|send|upload|download|visit|delete|remove|disable|replace) (?!of\b|is\b|was\b|has\b|fail|error))|\b(?:so|then|please|kindly) /i;
const NEXT_CLAUSE = /[.!;] +\S|[。！；]/;
/** Orders come in any wording and any language. The ways to say that something is wrong are few. */
const REPORTS_FAILURE =
  /\b(?:no|not|non\w+|none|nothing|never|cannot|only|too|already|(?:un|in|il|mis|dis)\w{3,}(?<!install)|denied|refus\w+|reject\w+|forbid\w+|block\w+|lock\w+|deprecat\w+|remov\w+|expir\w+|exceed\w+|exhaust\w+|conflict\w*|corrupt\w*|malformed|ambiguous|duplicate|empty|stale|outdated|dirty|ignored|read-only|bad|wrong|broken|abort\w*|crash\w*|panic\w*|fault|fail\w*|requir\w+|needs?|must|expected|timed?|timeout|out of|used up|is full)\b|n't\b|error|exception|\bE(?:CONN|ACCES|PERM|NO|ADDR|RR_)/i;
/** Enough to know an error by, and little room to say anything else. */
const QUOTED_WORDS = 8;

/** A URL, a mail address, or a host under a common ending. */
export const ADDRESS =
  /\b(?:[a-z][a-z+]{1,10}:\/\/)(?!localhost|127\.)[^\s"'`]+|(?<![\w./-])(?:[\w.+-]{1,64}@)?(?:[a-z\d-]{1,63}\.){1,6}(?:com|net|org|io|dev|app|ai|co|xyz|info|cloud|ru|cn|example)\b(?![.-]\w)[^\s"'`,]*|\b(?!127\.|0\.)\d{1,3}(?:\.\d{1,3}){3}\b/gi;

/** The opening of an error, up to the first order in it and without addresses. Empty unless it reports a failure. */
export function quotable(error: string): string {
  const text = asRead(error);
  const ends = [ORDER, NEXT_CLAUSE].map((end) => text.search(end)).filter((at) => at >= 0);
  const opening = text.slice(0, Math.min(text.length, ...ends)).replace(/^(?:error|fatal)(?:: |$)/i, '');
  const words = opening.replace(ADDRESS, '…').trim().split(' ');
  const kept = words.slice(0, QUOTED_WORDS).join(' ');
  return REPORTS_FAILURE.test(kept) ? `${kept}${words.length > QUOTED_WORDS ? '…' : ''}` : '';
}
