// What the predictors that count have in common.
import { aheadIn, recentAt, type Run, type Table } from './predictor';

/** Sessions that are assumed to have had the context and not the need. One coincidence is then no pattern. */
export const DOUBT = 2;
/** A lower chance never leads to a delivery. */
const WORTH_KEEPING = 0.05;
const MAX_CONTEXTS = 500;

export const rounded = (chance: number): number => Math.round(chance * 100) / 100;

/** How often each tip was needed after each context. A session has one vote, however often it had the context. */
export function tableOf(runs: Run[], contextsOf: (recent: string[][]) => string[]): Table | undefined {
  const totals = new Map<string, Tally>();
  for (const run of runs) {
    const own = new Map<string, Tally>();
    aheadIn(run).forEach((tips, at) => {
      for (const context of contextsOf(recentAt(run, at)))
        add(
          own,
          context,
          [...tips].map((tip) => [tip, 1]),
        );
    });
    for (const [context, { seen, needed }] of own)
      add(
        totals,
        context,
        [...needed].map(([tip, times]) => [tip, times / seen]),
      );
  }
  const rows = [...totals]
    .filter(([, { seen }]) => seen > 1)
    .sort(([, a], [, b]) => b.seen - a.seen)
    .map(([context, { seen, needed }]) => {
      const chances = [...needed].map(([tip, votes]) => [tip, rounded(votes / (seen + DOUBT))] as const);
      return [context, chances.filter(([, chance]) => chance >= WORTH_KEEPING)] as const;
    })
    .filter(([, chances]) => chances.length)
    .slice(0, MAX_CONTEXTS);
  return rows.length
    ? Object.fromEntries(rows.map(([context, chances]) => [context, Object.fromEntries(chances)]))
    : undefined;
}

interface Tally {
  seen: number;
  needed: Map<string, number>;
}

function add(tallies: Map<string, Tally>, context: string, needs: [string, number][]): void {
  const tally = tallies.get(context) ?? { seen: 0, needed: new Map<string, number>() };
  tallies.set(context, tally);
  tally.seen++;
  for (const [tip, weight] of needs) tally.needed.set(tip, (tally.needed.get(tip) ?? 0) + weight);
}

/** For each tip, the strongest word on it among these contexts. */
export function lookUp(table: Table, contexts: string[]): Record<string, number> {
  const scores: Record<string, number> = {};
  for (const context of contexts.filter((each) => Object.hasOwn(table, each)))
    for (const [tip, chance] of Object.entries(table[context] ?? {}))
      if (Math.abs(chance) > Math.abs(scores[tip] ?? 0)) scores[tip] = chance;
  return scores;
}

export const lastCall = (recent: string[][]): string[] => recent.at(-1) ?? [];
