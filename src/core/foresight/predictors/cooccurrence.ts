import type { Predictor, Table } from './predictor';
import { lastCall, lookUp, tableOf } from './tables';

/** Which tips were needed soon after a call like the last one. */
export const cooccurrence: Predictor<Table> = {
  name: 'co-occurrence',
  train: ({ runs }) => tableOf(runs, lastCall),
  score: (table, recent) => lookUp(table, lastCall(recent)),
};
