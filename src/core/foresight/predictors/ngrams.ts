// Runs of three to five calls, the last of which is a tip's situation, and steps that are missing from them.
import { commonestFirst, groupBy } from '../../text/collections';
import { MEMORY, type Predictor, type Run, type Table } from './predictor';
import { lastCall, lookUp, tableOf } from './tables';

interface Model {
  table: Table;
  /** By tip: the call that comes before its situation when that goes well, and is missing when it doesn't. */
  preparations: Record<string, string>;
}

/** The steps before the situation. */
const LONGEST = 4;
const USUALLY = 0.6;
const SELDOM = 0.2;
/** What is left of a tip's chance once its preparation has been made. */
const PREPARED = 0.2;

function contextsOf(recent: string[][], preparations: string[]): string[] {
  // Reading five files is the same step as reading two.
  const runs: string[] = [];
  for (let at = recent.length - 1, later; at >= 0 && runs.length < LONGEST; at--) {
    const step = recent[at]!.join(' + ');
    if (step !== later) runs.push(runs.length ? `${step} > ${runs.at(-1)}` : step);
    later = step;
  }
  const missing = preparations.filter((name) => !recent.some((names) => names.includes(name)));
  return [...runs.slice(1), ...missing.flatMap((name) => lastCall(recent).map((last) => `${last}, with no ${name}`))];
}

function preparationsIn(runs: Run[]): Model['preparations'] {
  const needs = runs.flatMap(({ calls, needs }) =>
    needs.map((need) => ({
      ...need,
      own: calls[need.at] ?? [],
      before: new Set(calls.slice(Math.max(0, need.at - MEMORY), need.at).flat()),
    })),
  );
  const found = [...groupBy(needs, ({ tip }) => tip)].flatMap(([tip, all]) => {
    const [good, bad] = [all.filter(({ failed }) => !failed), all.filter(({ failed }) => failed)];
    const tells = ([name, ...more]: [string, ...string[]]): boolean =>
      more.length + 1 >= Math.max(2, USUALLY * good.length) &&
      bad.filter(({ before }) => before.has(name)).length <= SELDOM * bad.length;
    const candidates = good.flatMap(({ before, own }) => [...before].filter((name) => !own.includes(name)));
    const name = bad.length > 1 ? commonestFirst(candidates, String).find(tells)?.[0] : undefined;
    return name ? [[tip, name] as const] : [];
  });
  return Object.fromEntries(found);
}

export const ngrams: Predictor<Model> = {
  name: 'n-grams',
  train({ runs }) {
    const preparations = preparationsIn(runs);
    const names = [...new Set(Object.values(preparations))];
    const table = tableOf(runs, (recent) => contextsOf(recent, names));
    return table && { table, preparations };
  },
  score({ table, preparations }, recent) {
    const scores = lookUp(table, contextsOf(recent, Object.values(preparations)));
    for (const [tip, name] of Object.entries(preparations))
      if (scores[tip] && recent.some((names) => names.includes(name))) scores[tip] *= PREPARED;
    return scores;
  },
};
