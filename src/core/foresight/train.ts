// Chooses and weights the predictors, by how each would have done on the later part of the project's own history.
import { groupBy } from '../text/collections';
import { foresee, WORTH_TELLING, type Forecast } from './forecast';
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
  const add = (chance: number, needed: boolean): void => {
    const level = levels.get(chance) ?? levels.set(chance, { all: 0, needed: 0 }).get(chance)!;
    level.all++;
    level.needed += Number(needed);
  };
  for (const run of runs) {
    aheadIn(run).forEach((ahead, at) => {
      const scores = score(recentAt(run, at));
      for (const tip in scores) add(scores[tip]!, ahead.has(tip));
      for (const tip of tips) if (!(tip in scores)) add(0, ahead.has(tip));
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

/** A session counts half after this many more, and next to nothing after four times as many. */
const HALF_LIFE = 10;

/**
 * To tell a tip at the start wastes its tokens where the predictors would have kept quiet, and spares the mistakes
 * that they would have missed. These are the tips for which that would have paid.
 */
function unheraldedIn(runs: Run[], forecast: Omit<Forecast, 'unheralded'>, wasGiven: WasGiven): string[] {
  const latest = runs
    .slice(-4 * HALF_LIFE)
    .reverse()
    .map((run, age) => {
      const toldAt = new Map<string, number>();
      for (const at of run.calls.keys())
        for (const tip of foresee(forecast, recentAt(run, at))) if (!toldAt.has(tip)) toldAt.set(tip, at);
      return { run, toldAt, weight: 0.5 ** (age / HALF_LIFE) };
    });
  const pays = ([tip, hazard]: [string, number]): boolean => {
    let [missed, quiet] = [0, 1];
    for (const { run, toldAt, weight } of latest) {
      const untold = run.needs.filter((need) => need.tip === tip && need.at <= (toldAt.get(tip) ?? Infinity));
      if (untold.some(({ failed }) => failed)) missed += weight;
      else if (untold.length && wasGiven(run.session, tip)) missed += weight * hazard;
      if (!toldAt.has(tip)) quiet += weight;
    }
    return missed >= WORTH_TELLING * quiet;
  };
  return Object.entries(forecast.hazards)
    .filter(pays)
    .map(([tip]) => tip);
}

/** Trains, on all of the history, those that have a weight. */
export function membersFrom(training: Training, weights: Pick<Trial, 'name' | 'weight'>[]): Forecast['members'] {
  return weights.flatMap(({ name, weight }) => {
    const model = weight ? PREDICTORS.find((each) => each.name === name)?.train(training) : undefined;
    return model ? [{ name, weight, model }] : [];
  });
}

export function forecastFrom(members: Forecast['members'], runs: Run[], wasGiven: WasGiven = () => false): Forecast {
  const forecast = { members, hazards: hazardsIn(runs, wasGiven) };
  return { ...forecast, unheralded: unheraldedIn(runs, forecast, wasGiven) };
}
