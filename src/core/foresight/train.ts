// Chooses and weights the predictors, by how each would have done on the later part of the project's own history.
import { groupBy } from '../text/collections';
import type { Forecast } from './forecast';
import { PREDICTORS } from './predictors';
import { aheadIn, recentAt, type Run, type Training } from './predictors/predictor';

export interface Trial {
  name: string;
  /** Its average precision as a multiple of the baseline's, which knows only how common each tip's situation is. */
  lift?: number;
  weight: number;
}

const HELD_OUT = 0.3;
/** A smaller lead, or one on fewer sessions, may well be luck. */
const MIN_LIFT = 1.1;
const MIN_SESSIONS = 3;

/** The earlier sessions, and the later ones. */
export function split(runs: Run[]): [Run[], Run[]] {
  const cut = Math.floor(runs.length * (1 - HELD_OUT));
  return [runs.slice(0, cut), runs.slice(cut)];
}

/** Of foreseeing each tip's situation at each call. Equal scores are one step. */
export function averagePrecision(runs: Run[], score: (recent: string[][]) => Record<string, number>): number {
  const tips = [...new Set(runs.flatMap(({ needs }) => needs.map(({ tip }) => tip)))];
  const levels = new Map<number, { all: number; needed: number }>();
  for (const run of runs) {
    aheadIn(run).forEach((ahead, at) => {
      const scores = score(recentAt(run, at));
      for (const tip of new Set([...tips, ...Object.keys(scores)])) {
        const level = levels.get(scores[tip] ?? 0) ?? { all: 0, needed: 0 };
        levels.set(scores[tip] ?? 0, { all: level.all + 1, needed: level.needed + Number(ahead.has(tip)) });
      }
    });
  }
  let [all, needed, sum] = [0, 0, 0];
  for (const [, level] of [...levels].sort(([a], [b]) => b - a))
    sum += (level.needed * (needed += level.needed)) / (all += level.all);
  return needed ? sum / needed : 0;
}

function baseRates(runs: Run[]): Record<string, number> {
  const ahead = runs.flatMap(aheadIn);
  return Object.fromEntries(
    [
      ...groupBy(
        ahead.flatMap((tips) => [...tips]),
        String,
      ),
    ].map(([tip, times]) => [tip, times.length / ahead.length]),
  );
}

export function trials(training: Training): Trial[] {
  const [earlier, later] = split(training.runs);
  const enough = later.filter(({ needs }) => needs.length).length >= MIN_SESSIONS;
  const rates = baseRates(earlier);
  const baseline = enough ? averagePrecision(later, () => rates) : 0;
  const lifts = PREDICTORS.map((predictor) => {
    const model = baseline ? predictor.train({ ...training, runs: earlier }) : undefined;
    return model ? averagePrecision(later, (recent) => predictor.score(model, recent)) / baseline : undefined;
  });
  const gains = lifts.map((lift = 0) => (lift >= MIN_LIFT ? lift - 1 : 0));
  const total = gains.reduce((sum, gain) => sum + gain, 0) || 1;
  return PREDICTORS.map(({ name }, i) => ({ name, lift: lifts[i], weight: (gains[i] ?? 0) / total }));
}

/** Whether a session was given a tip. Such a session says nothing of what happens without it. */
export type WasGiven = (session: string, tip: string) => boolean;

function hazardsIn(runs: Run[], wasGiven: WasGiven): Forecast['hazards'] {
  const sessions = runs.flatMap(({ session, needs }) =>
    [...groupBy(needs, ({ tip }) => tip)].map(([tip, some]) => ({
      tip,
      session,
      failed: some.some(({ failed }) => failed),
    })),
  );
  return Object.fromEntries(
    [...groupBy(sessions, ({ tip }) => tip)].map(([tip, all]) => {
      const telling = all.filter(({ session, failed }) => failed || !wasGiven(session, tip));
      return [tip, (telling.filter(({ failed }) => failed).length + 0.5) / (telling.length + 1)];
    }),
  );
}

/** Trains, on all of the history, those that have a weight. */
export function forecastFrom(
  training: Training,
  weights: Pick<Trial, 'name' | 'weight'>[],
  wasGiven: WasGiven,
): Forecast {
  const members = weights.flatMap(({ name, weight }) => {
    const model = weight ? PREDICTORS.find((each) => each.name === name)?.train(training) : undefined;
    return model ? [{ name, weight, model }] : [];
  });
  return { members, hazards: hazardsIn(training.runs, wasGiven) };
}
