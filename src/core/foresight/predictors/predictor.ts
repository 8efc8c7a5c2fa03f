// From the calls so far: which tips' situations will come up in the next few?

import { weaklyMemoised } from '../../text/memo';

/** A situation counts as foreseen if it comes within this many calls. */
export const HORIZON = 10;
/** The most calls that any predictor looks back. */
export const MEMORY = 20;

/** A past session. Each call is a list of names: see `namesOf`. */
export interface Run {
  session: string;
  calls: string[][];
  /** The calls that a tip is about, up to its first mistake. One that went well counts: the tip may be why. */
  needs: { tip: string; at: number; failed: boolean }[];
}

/** By what came before, and then by tip: the chance that it is needed. */
export type Table = Record<string, Record<string, number>>;

export interface Label {
  session: string;
  at: number;
  tip: string;
  /** The names of the call after which the tip was given. */
  after: string[];
  verdict: 'helpful' | 'harmful' | 'false_alarm';
}

/** What a model has added. It is made on request, and only looked up afterwards. */
export interface Coaching {
  labels: Label[];
  evolved?: { prompt: string; table: Table };
}

export interface Training extends Coaching {
  runs: Run[];
}

/** Tips are named by their fingerprints. A model is plain JSON, and small enough for a hook to read. */
export interface Predictor<Model = unknown> {
  name: string;
  /** Undefined where there is nothing to learn from. */
  train(training: Training): Model | undefined;
  /** `recent` ends with the call that has just run. A tip that is left out has no chance. */
  score(model: Model, recent: string[][]): Record<string, number>;
}

export const recentAt = ({ calls }: Pick<Run, 'calls'>, at: number): string[][] =>
  calls.slice(Math.max(0, at + 1 - MEMORY), at + 1);

/** For each call of a run, the tips that are needed within the horizon after it. */
export const aheadIn = weaklyMemoised(({ calls, needs }: Run): ReadonlySet<string>[] => {
  const ahead = calls.map(() => new Set<string>());
  for (const { tip, at } of needs) for (const tips of ahead.slice(Math.max(0, at - HORIZON), at)) tips.add(tip);
  return ahead;
});
