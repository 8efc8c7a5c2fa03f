// The predictors that have earned a say, together.
import { PREDICTORS } from './predictors';

export interface Forecast {
  /** Their weights add up to 1. */
  members: { name: string; weight: number; model: unknown }[];
  /** By tip: how often its situation went wrong in a session that had not been given it. */
  hazards: Record<string, number>;
  /** The tips whose mistakes have lately come with no sign that the members know, so that they can't wait for one. */
  unheralded: string[];
}

/** A tip costs about 50 tokens and a mistake about 1,000, so it pays from this chance of the mistake on. */
export const WORTH_TELLING = 0.05;

export function chancesBy(members: Forecast['members'], recent: string[][]): Record<string, number> {
  const chances: Record<string, number> = {};
  for (const { name, weight, model } of members) {
    const scores = PREDICTORS.find((each) => each.name === name)?.score(model, recent) ?? {};
    for (const tip in scores) chances[tip] = (chances[tip] ?? 0) + weight * scores[tip]!;
  }
  return chances;
}

/** The fingerprints of the tips whose mistakes are likely enough to be made soon, likeliest first. */
export function foresee(forecast: Omit<Forecast, 'unheralded'>, recent: string[][]): string[] {
  const chances = chancesBy(forecast.members, recent);
  const riskOf = (tip: string): number => (chances[tip] ?? 0) * (forecast.hazards[tip] ?? 0);
  return Object.keys(chances)
    .filter((tip) => riskOf(tip) >= WORTH_TELLING)
    .sort((a, b) => riskOf(b) - riskOf(a));
}
