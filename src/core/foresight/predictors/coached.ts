// The two predictors that a model has had a hand in. Neither calls it: see `Coaching`.
import { groupBy } from '../../text/collections';
import type { Predictor, Table } from './predictor';
import { lastCall, lookUp, rounded } from './tables';

const WORTH = { helpful: 1, false_alarm: 0, harmful: -1 };

/** What a judge made of past matches. A harmful one counts against the other predictors. */
export const judged: Predictor<Table> = {
  name: 'judged matches',
  train({ runs, labels }) {
    const sessions = new Set(runs.map(({ session }) => session));
    const votes = labels
      .filter(({ session }) => sessions.has(session))
      .flatMap((label) => label.after.map((name) => ({ ...label, name })));
    const rows = [...groupBy(votes, ({ name }) => name)].map(([name, all]) => {
      const chances = [...groupBy(all, ({ tip }) => tip)].map(
        ([tip, some]) =>
          [tip, rounded(some.reduce((sum, { verdict }) => sum + WORTH[verdict], 0) / (some.length + 1))] as const,
      );
      return [name, Object.fromEntries(chances)] as const;
    });
    return rows.length ? Object.fromEntries(rows) : undefined;
  },
  score: (table, recent) => lookUp(table, lastCall(recent)),
};

/** What the evolved selection prompt answered, for each of the project's commonest calls. */
export const evolved: Predictor<Table> = {
  name: 'evolved prompt',
  train: ({ evolved }) => evolved?.table,
  score: (table, recent) => lookUp(table, lastCall(recent)),
};
