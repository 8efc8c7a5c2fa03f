// How often to choose each way of delivering a tip: as often as it is likely to be the best, within bounds.
import { randomBeta, randomLcg } from 'd3-random';
import { ARMS, type Chances } from './assignments';
import type { Unit } from './effects';

/** With less, a way could not be told from the others, and its few sessions would weigh too much. */
const FLOOR = 0.1;
const MOST_WITHHELD = 0.2;
const DRAWS = 200;

/** `units` are this tip's. The same units give the same chances. */
export function chancesFrom(units: Unit[]): Chances {
  const beta = randomBeta.source(randomLcg(units.length));
  const posteriors = ARMS.map((arm) => {
    const own = units.filter((unit) => unit.arm === arm);
    const recurred = own.filter((unit) => unit.recurred).length;
    return beta(1 + recurred, 1 + own.length - recurred);
  });
  const wins = ARMS.map(() => 0);
  for (let draw = 0; draw < DRAWS; draw++) {
    const rates = posteriors.map((sample) => sample());
    wins[rates.indexOf(Math.min(...rates))]!++;
  }
  const [early = 0, reactive = 0, withheld = 0] = wins;
  const within = (value: number, most: number): number => Math.round(100 * Math.min(Math.max(value, FLOOR), most));
  const none = within(withheld / DRAWS, MOST_WITHHELD);
  const rest = 1 - none / 100;
  const first = within((rest * (early + 1)) / (early + reactive + 2), rest - FLOOR);
  return { early: first / 100, reactive: (100 - none - first) / 100, none: none / 100 };
}
