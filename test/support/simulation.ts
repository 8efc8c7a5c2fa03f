// Sessions with known effects, run through the real sampler and estimator. Tips are due more often in bad sessions,
// where mistakes are also likelier, as in real histories.
import { randomLcg } from 'd3-random';
import { armFor } from '../../src/core/evidence/assignments';
import { effectOf } from '../../src/core/evidence/effects';
import { chancesFrom } from '../../src/core/evidence/thompson';

const BAD_SHARE = 0.3;
const DUE = { bad: 0.9, good: 0.3 };
/** Of the sessions in which a tip is due, the share that are bad. */
const BAD_WHEN_DUE = (BAD_SHARE * DUE.bad) / (BAD_SHARE * DUE.bad + (1 - BAD_SHARE) * DUE.good);
const LOOK_EVERY = 10;

/** `base` is the chance of the mistake in a bad session, and a third of it in a good one. The tip prevents `prevents` of it. */
export const trueEffect = ({ base, prevents }) => -prevents * (BAD_WHEN_DUE * base + ((1 - BAD_WHEN_DUE) * base) / 3);

/** Gives for each tip its units, its first verdict, and the naive figures: how often all went well with and without it. */
export function simulate(seed, tips, sessions, { untilVerdict = false } = {}) {
  const random = randomLcg(seed);
  const states = tips.map(() => ({ units: [], chances: chancesFrom([]), given: [0, 0], notGiven: [0, 0] }));
  let pooledAt;
  for (let session = 1; session <= sessions; session++) {
    const kind = random() < BAD_SHARE ? 'bad' : 'good';
    tips.forEach(({ base, prevents }, tip) => {
      const state = states[tip];
      const arm = random() < DUE[kind] ? armFor(state.chances, random()) : undefined;
      const recurred = Number(random() < (kind === 'bad' ? base : base / 3) * (arm === 'early' ? 1 - prevents : 1));
      const lostCalls = recurred * (1 + Math.floor(3 * random()));
      if (arm)
        state.units.push({
          session: String(session),
          tip: String(tip),
          arm,
          chances: state.chances,
          recurred,
          lostCalls,
          lostTokens: 300 * lostCalls,
        });
      const tally = arm === 'early' ? state.given : state.notGiven;
      tally[0] += 1 - recurred;
      tally[1]++;
    });
    if (session % LOOK_EVERY) continue;
    for (const state of states) {
      state.chances = chancesFrom(state.units);
      const { verdict = 'unclear' } = effectOf(state.units, 'early', 'none', 'recurred') ?? {};
      if (verdict !== 'unclear') state.first ??= { verdict, session };
    }
    if (!untilVerdict) continue;
    if (
      effectOf(
        states.flatMap(({ units }) => units),
        'early',
        'none',
        'recurred',
      )?.verdict === 'benefit'
    )
      pooledAt ??= session;
    if (pooledAt) break;
  }
  return { states, pooledAt };
}

export const covers = (effect, truth) => effect.low <= truth && truth <= effect.high;
export const share = (items, test) => items.filter(test).length / items.length;
