// A model words a thread's periods. The periods, their dates and their causes are not its to change.
import * as z from 'zod/mini';
import type { Chat } from '../models/chat';
import { askFor } from '../models/structured';
import { isEnglish, termsOf } from '../recall/terms';
import { clean } from '../text/clean';
import { uniqueBy } from '../text/collections';
import { oneLine, sentences } from '../text/phrases';
import { riskOf } from '../tips/risk';
import { adviceOf, type Evidence } from '../tips/tip';
import { dayOf, type Period, type Sourced, type Thread } from './topic';

const INSTRUCTIONS = [
  'Below is the history of one question in a software project, as numbered periods with numbered sources.',
  'For each period, summarise what was held in one or two short, plain sentences. Use only what its own sources say.',
  'Give each sentence the number of its period, and in "cites" the numbers of the sources that it rests on.',
].join('\n');

interface Reply {
  sentences: { period: number; text: string; cites: number[] }[];
}

const MAX_SENTENCES = 2;
/** A period has its first sighting, its last and its cause. */
const MAX_CITES = 3;
const MAX_LENGTH = 300;
const NUMBER = /\d[\d.-]*\d|\d/g;
/** A summary brings words of its own, but most of them must come from what it summarises. */
const MIN_SHARED = 0.5;

/**
 * The bounds are in the schema only: they keep a small model from citing at random or going on for ever, while one
 * that ignores them loses only the sentences at fault.
 */
function shapeFor(periods: number, sources: number): z.ZodMiniType<Reply> {
  const upTo = (maximum: number): z.ZodMiniNumber => z.number().check(z.meta({ type: 'integer', minimum: 1, maximum }));
  const cites = z.array(upTo(sources)).check(z.meta({ minItems: 1, maxItems: MAX_CITES }));
  const sentence = z.object({ period: upTo(periods), text: z.string(), cites });
  return z.object({ sentences: z.array(sentence).check(z.meta({ maxItems: MAX_SENTENCES * periods })) });
}

/** What follows each "not". A sentence that differs from its source in one of these can have all of its words. */
function denialsIn(text: string): string[] {
  return [...text.matchAll(/(?:\b(?:not|no|never|rather than|instead of)|n't) (?=([^,;.]*))/gi)].map(
    ([, rest = '']) => termsOf(rest)[0] ?? '',
  );
}

/** Whether the text names what was held in a period: its answer, or its command. */
function names(text: string, { gist, text: plain }: Period): boolean {
  const command = /`([^`]+)`/.exec(plain)?.[1];
  if (!gist && command) return ` ${text.replace(/[`"',;]|\.(?= |$)/g, ' ')} `.includes(` ${command} `);
  const [said, held] = [termsOf(text), termsOf(gist ?? plain)];
  return held.filter((term) => said.includes(term)).length > MIN_SHARED * held.length;
}

/** A citation alone proves nothing: the sentence must say what its sources say, and name nothing that they don't. */
function isBorneOut(text: string, sources: Evidence[], period: Period, subject: string): boolean {
  const held = [
    period.text,
    period.cause?.text,
    ...sources.map(({ excerpt, date }) => `${excerpt} ${dayOf(date)}`),
  ].join('\n');
  const [known, general] = [new Set(termsOf(held)), new Set(termsOf(subject))];
  const terms = termsOf(text).filter((term) => !general.has(term));
  const numbers: string[] = held.match(NUMBER) ?? [];
  const particulars = [...text.matchAll(/`([^`]+)`|\w+:\/\/\S+/g)].map(([all, span]) => span ?? all);
  return (
    sources.length > 0 &&
    // A bare copy of a command or a quotation says less than the period's own words.
    !sources.some(({ excerpt }) => excerpt === text) &&
    terms.filter((term) => known.has(term)).length >= Math.max(1, MIN_SHARED * terms.length) &&
    terms.every((term) => known.has(term) || isEnglish(term)) &&
    denialsIn(text).every((term) => denialsIn(held).includes(term)) &&
    particulars.every((each) => held.includes(each)) &&
    (text.match(NUMBER) ?? []).every((each) => numbers.includes(each)) &&
    !riskOf(adviceOf({ content: text }))
  );
}

/** The sentences for each period. One that gets none keeps its own words. */
export async function summarise(chat: Chat, { subject, periods }: Thread, signal?: AbortSignal): Promise<Sourced[][]> {
  let last = 0;
  const numbered = periods.map(
    ({ sources, cause }) =>
      new Map(uniqueBy([...sources, ...(cause?.sources ?? [])], ({ id }) => id).map((source) => [++last, source])),
  );
  const material = periods.flatMap(({ text, cause }, i) => [
    `Period ${i + 1}: ${text}${cause ? ` Why it changed: ${cause.text}` : ''}`,
    ...[...(numbered[i] ?? [])].map(([number, { date, excerpt }]) => `  Source ${number} (${dayOf(date)}): ${excerpt}`),
  ]);
  const reply = await askFor(
    chat,
    { instructions: INSTRUCTIONS, material: [subject, ...material].join('\n'), shape: shapeFor(periods.length, last) },
    signal,
  );
  return periods.map((period, i) => {
    const said = reply.sentences
      .filter((sentence) => sentence.period === i + 1)
      .flatMap(({ text, cites }) => {
        const sources = [...new Set(cites)].flatMap((number) => numbered[i]?.get(number) ?? []);
        return sentences(clean(text, Infinity).replace(/^period \d+: */i, '')).map((each) => ({
          text: oneLine(each, MAX_LENGTH),
          sources,
        }));
      })
      .filter(({ text, sources }) => isBorneOut(text, sources, period, subject))
      // A source that ends one position names it too, and a small model then tells it in the wrong period.
      .filter(({ text }) => names(text, period) || !periods.some((other) => names(text, other)));
    const kept = uniqueBy(said, ({ text }) => text).slice(0, MAX_SENTENCES);
    // They stand in for the period's own words, so they must say what was held.
    return kept.some(({ text }) => names(text, period)) ? kept : [];
  });
}
