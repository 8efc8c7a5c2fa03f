// GEPA (arXiv 2507.19457): mutate a prompt by reflecting on its errors, and breed from whichever is best on some session.
import { commonestFirst } from '../../text/collections';
import { aheadIn, type Run, type Table } from '../predictors/predictor';
import { lookUp } from '../predictors/tables';

export interface Specimen {
  prompt: string;
  table: Table;
  /** One for each session. */
  scores: number[];
}

export interface Breeding {
  runs: Run[];
  first: string;
  /** Each of these two costs one call. */
  select: (prompt: string) => Promise<Table>;
  reflect: (prompt: string, faults: string[]) => Promise<string>;
  describe: (tip: string) => string;
  calls: number;
  random: () => number;
}

const MINIBATCH = 3;
const SHOWN_FAULTS = 12;
const LIKELY = 0.5;

/** The Brier score, negated so that higher is better. */
function scoreOn(run: Run, table: Table): number {
  const errors = aheadIn(run).map((needed, at) => {
    const chances = lookUp(table, run.calls[at] ?? []);
    return [...new Set([...needed, ...Object.keys(chances)])].reduce(
      (sum, tip) => sum + ((chances[tip] ?? 0) - Number(needed.has(tip))) ** 2,
      0,
    );
  });
  return -mean(errors);
}

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / (values.length || 1);

function faultsOn(runs: Run[], table: Table, describe: Breeding['describe']): string[] {
  const faults = runs.flatMap((run) =>
    aheadIn(run).flatMap((needed, at) => {
      const names = run.calls[at] ?? [];
      const chances = lookUp(table, names);
      return [...new Set([...needed, ...Object.keys(chances)])]
        .filter((tip) => needed.has(tip) !== (chances[tip] ?? 0) >= LIKELY)
        .map(
          (tip) =>
            `After "${names.join(', ')}" this tip was ${needed.has(tip) ? 'needed and not chosen' : 'chosen and not needed'}: ${describe(tip)}`,
        );
    }),
  );
  return commonestFirst(faults, String)
    .slice(0, SHOWN_FAULTS)
    .map((same) => `${same.length}× ${same[0]}`);
}

/** Each specimen that no other beats on every session, once for each session on which it is the best. */
export function paretoFront(pool: Specimen[]): Specimen[] {
  const beats = (a: Specimen, b: Specimen): boolean =>
    a.scores.every((score, i) => score >= (b.scores[i] ?? 0)) &&
    a.scores.some((score, i) => score > (b.scores[i] ?? 0));
  const front = pool.filter((each) => !pool.some((other) => beats(other, each)));
  return front.flatMap((each) =>
    each.scores.flatMap((score, i) => (front.every(({ scores }) => score >= (scores[i] ?? 0)) ? each : [])),
  );
}

/** The best prompt on these sessions that the budget of calls finds. */
export async function evolve({ runs, first, select, reflect, describe, calls, random }: Breeding): Promise<Specimen> {
  const pick = <T>(items: T[]): T => items[Math.floor(random() * items.length)] as T;
  const grow = async (prompt: string): Promise<Specimen> => {
    const table = await select(prompt);
    return { prompt, table, scores: runs.map((run) => scoreOn(run, table)) };
  };
  const pool = [await grow(first)];
  const tried = new Set([first]);
  for (let left = calls - 1; left >= 2; left--) {
    const parent = pick(paretoFront(pool));
    const batch = [...new Set(Array.from({ length: MINIBATCH }, () => Math.floor(random() * runs.length)))];
    const faults = faultsOn(
      runs.filter((_, i) => batch.includes(i)),
      parent.table,
      describe,
    );
    const prompt = await reflect(parent.prompt, faults);
    // A small model often gives the rule back as it was.
    if (tried.has(prompt)) continue;
    tried.add(prompt);
    left--;
    const child = await grow(prompt);
    const onBatch = ({ scores }: Specimen): number => mean(batch.map((i) => scores[i] ?? 0));
    if (onBatch(child) > onBatch(parent)) pool.push(child);
  }
  return pool.reduce((best, each) => (mean(each.scores) > mean(best.scores) ? each : best));
}
