import { capitalise, oneLine } from '../text/phrases';
import { badgeOf } from '../tips/effectiveness';
import { isPosition } from '../tips/position';
import type { Tip } from '../tips/tip';
import { OWN_HEADING } from '../transcripts/content';
import type { TokenCounter } from './tokens';

/** A tip in a block: a topic's current position, a line under "Always in this project", in full, or a line for want of room. */
export interface Entry {
  tip: Tip;
  form: 'note' | 'always' | 'full' | 'line';
}

export const DEFAULT_BUDGET = 2000;
/** With tips for the task waiting, the standing lines may take this much of the budget before them. */
const ALWAYS_SHARE = 0.5;

/** Later lines are indented, so that a tip's text can't pass for a heading or for another tip. */
const indented = (text: string): string => text.replace(/\n+/g, '\n  ');

function lineOf({ id, content, steps }: Tip): string {
  const [step = ''] = steps;
  const command = /`[^`]+`/.exec(step)?.[0];
  const said = !step || content.includes(command ?? step) || /\. (?:Run|Use) /.test(content);
  return `- ${oneLine(said ? content : `${content} ${step.replace(/(?<![.!?])$/, '.')}`)} (${oneLine(id)})\n`;
}

function fullText(tip: Tip, now: Date): string {
  const badge = badgeOf(tip, now);
  const marks = [tip.priority.toUpperCase(), ...(badge === 'proven' || badge === 'unreliable' ? [badge] : [])];
  const lines = [
    oneLine(`[PRIORITY: ${marks.join(', ')}] ${capitalise(tip.category)} Tip (${tip.id}):`),
    tip.content.replace(/^#/, '\\#'),
    tip.trigger && `Apply when: ${tip.trigger}`,
    tip.steps.length > 0 && 'Steps:',
    ...tip.steps.map((step, i) => `${i + 1}. ${step}`),
    tip.negative_example && `Avoid: ${tip.negative_example}`,
  ];
  return lines.flatMap((line) => (line ? `${indented(line)}\n` : [])).join('');
}

const TITLE = `## ${OWN_HEADING}\n\n`;
const NOTES_TITLE = 'Topic notes:\n';
const BRIEF_TITLE = 'For this task:\n';
const ALWAYS_TITLE = 'Always in this project:\n';

/** Each piece ends a line and the next starts with no space, so no token spans two: their counts add up. */
function layOut(entries: readonly Entry[], now: Date): string[] {
  const inForm = (wanted: Entry['form']): Tip[] => entries.filter(({ form }) => form === wanted).map(({ tip }) => tip);
  const titled = (title: string, tips: Tip[]): string[][] => (tips.length ? [[title, ...tips.map(lineOf)]] : []);
  const paragraphs = [
    ...titled(NOTES_TITLE, inForm('note')),
    ...titled(ALWAYS_TITLE, inForm('always')),
    ...inForm('full').map((tip) => [fullText(tip, now)]),
    ...titled(BRIEF_TITLE, inForm('line')),
  ];
  const spaced = paragraphs.flatMap((pieces, i) =>
    i < paragraphs.length - 1 ? [...pieces.slice(0, -1), `${pieces.at(-1)}\n`] : pieces,
  );
  return spaced.length ? [TITLE, ...spaced] : [];
}

/** Empty when there are no entries. */
export function renderBlock(entries: readonly Entry[], now: Date): string {
  return layOut(entries, now).join('');
}

export function sizeOfBlock(entries: readonly Entry[], countTokens: TokenCounter, now: Date): number {
  return layOut(entries, now).reduce((sum, piece) => sum + countTokens(piece), 0);
}

/** Every text that `fillBlock` may ask to have counted, for these tips. */
export function piecesOf(tips: readonly Tip[], now: Date): string[] {
  const forms = tips.flatMap((tip) => [fullText(tip, now), lineOf(tip)]);
  return [TITLE, ALWAYS_TITLE, BRIEF_TITLE, ...forms.flatMap((piece) => [piece, `${piece}\n`]), NOTES_TITLE];
}

/**
 * Spends the budget on whole tips. The notes on the task's topics go in first, then habits, as lines, and then the relevant tips, as lines too: knowing of
 * three tips helps more than the steps of one. What is left of the budget gives the best of them their full form.
 */
export function fillBlock(
  habits: Tip[],
  relevant: Tip[],
  budget: number,
  countTokens: TokenCounter,
  now: Date,
): Entry[] {
  let entries: Entry[] = [];
  const offer = (entry: Entry, limit: number): void => {
    const next = [...entries.filter(({ tip }) => tip !== entry.tip), entry];
    if (sizeOfBlock(next, countTokens, now) <= limit) entries = next;
  };
  const isIn = (tip: Tip): boolean => entries.some((entry) => entry.tip === tip);
  const singles = relevant.filter((tip) => !isPosition(tip));
  for (const tip of relevant.filter(isPosition)) offer({ tip, form: 'note' }, budget);
  for (const tip of habits)
    if (!isIn(tip)) offer({ tip, form: 'always' }, singles.length ? budget * ALWAYS_SHARE : budget);
  for (const tip of singles) if (!isIn(tip)) offer({ tip, form: 'line' }, budget);
  for (const tip of habits) if (!isIn(tip)) offer({ tip, form: 'always' }, budget);
  for (const tip of singles) offer({ tip, form: 'full' }, budget);
  return entries;
}
