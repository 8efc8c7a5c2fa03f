// The predictors that have earned a say, together.
import { PREDICTORS } from './predictors';

export interface Forecast {
  /** Their weights add up to 1. */
  members: { name: string; weight: number; model: unknown }[];
  /** By tip: how often its situation went wrong in a session that had not been given it. */
  hazards: Record<string, number>;
}

/** A tip costs about 50 tokens and a mistake about 1,000, so it pays from this chance of the mistake on. */
const WORTH_TELLING = 0.05;

export function chancesBy({ members }: Pick<Forecast, 'members'>, recent: string[][]): Record<string, number> {
  const chances: Record<string, number> = {};
  for (const { name, weight, model } of members) {
    const scores = PREDICTORS.find((each) => each.name === name)?.score(model, recent) ?? {};
    for (const [tip, score] of Object.entries(scores)) chances[tip] = (chances[tip] ?? 0) + weight * score;
  }
  return chances;
}

/** The fingerprints of the tips whose mistakes are likely enough to be made soon, likeliest first. */
export function foresee(forecast: Forecast, recent: string[][]): string[] {
  return Object.entries(chancesBy(forecast, recent))
    .map(([tip, chance]) => ({ tip, risk: chance * (forecast.hazards[tip] ?? 0) }))
    .filter(({ risk }) => risk >= WORTH_TELLING)
    .sort((a, b) => b.risk - a.risk)
    .map(({ tip }) => tip);
}
