// A model words a thread's periods. The periods, their dates and their causes are not its to change.
import * as z from 'zod/mini';
import type { Chat } from '../models/chat';
import { askFor } from '../models/structured';
import { termsOf } from '../recall/terms';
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

const shape = z.object({
  sentences: z.array(z.object({ period: z.int(), text: z.string(), cites: z.array(z.int()) })),
});

const MAX_SENTENCES = 2;
const MAX_LENGTH = 300;
/** A summary brings words of its own, but most of them must come from what it summarises. */
const MIN_SHARED = 0.5;

/** A citation alone proves nothing: the sentence must say what its sources say, and name nothing that they don't. */
function isBorneOut(text: string, sources: Evidence[], period: Period, subject: string): boolean {
  const held = [
    period.text,
    period.cause?.text,
    ...sources.map(({ excerpt, date }) => `${excerpt} ${dayOf(date)}`),
  ].join('\n');
  const [known, general] = [new Set(termsOf(held)), new Set(termsOf(subject))];
  const terms = termsOf(text).filter((term) => !general.has(term));
  const particulars = [...text.matchAll(/`([^`]+)`|\w+:\/\/\S+|\d[\d.-]*\d|\d/g)].map(([all, span]) => span ?? all);
  return (
    sources.length > 0 &&
    terms.filter((term) => known.has(term)).length >= Math.max(1, MIN_SHARED * terms.length) &&
    particulars.every((each) => held.includes(each)) &&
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
    { instructions: INSTRUCTIONS, material: [subject, ...material].join('\n'), shape },
    signal,
  );
  return periods.map((period, i) =>
    reply.sentences
      .filter((sentence) => sentence.period === i + 1)
      .flatMap(({ text, cites }) => {
        const sources = [...new Set(cites)].flatMap((number) => numbered[i]?.get(number) ?? []);
        return sentences(clean(text, Infinity)).map((each) => ({ text: oneLine(each, MAX_LENGTH), sources }));
      })
      .filter(({ text, sources }) => isBorneOut(text, sources, period, subject))
      .slice(0, MAX_SENTENCES),
  );
}
