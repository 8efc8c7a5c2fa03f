import assert from 'node:assert/strict';
import fc from 'fast-check';
import { ARMS } from '../../../src/core/evidence/assignments';
import { effectOf } from '../../../src/core/evidence/effects';
import { chancesFrom } from '../../../src/core/evidence/thompson';
import { covers, share, simulate, trueEffect } from '../../support/simulation';

const [USELESS, USEFUL] = [
  { base: 0.25, prevents: 0 },
  { base: 0.6, prevents: 0.35 },
];

describe('experiments, simulated with confounding', () => {
  let runs;
  before(() => (runs = Array.from({ length: 150 }, (_, seed) => simulate(seed + 1, [USELESS, USEFUL], 500).states)));

  it('give 90% intervals that cover the true effect at least 85% of the time, for each tip, measure and pooled', () => {
    const coverage = (unitsOf, measure, truth) =>
      share(runs, (run) => covers(effectOf(unitsOf(run), 'early', 'none', measure), truth));
    for (const [measure, scale] of [
      ['recurred', 1],
      ['lostCalls', 2],
      ['lostTokens', 600],
    ]) {
      assert.ok(coverage(([useless]) => useless.units, measure, 0) >= 0.85, measure);
      assert.ok(coverage(([, useful]) => useful.units, measure, scale * trueEffect(USEFUL)) >= 0.85, measure);
      assert.ok(
        coverage((run) => run.flatMap(({ units }) => units), measure, (scale * trueEffect(USEFUL)) / 2) >= 0.85,
        measure,
      );
    }
  });

  it('ever show a benefit for at most 5% of useless tips, though they are looked at fifty times', () => {
    assert.ok(share(runs, ([useless]) => useless.first?.verdict === 'benefit') <= 0.05);
  });

  it('show the naive success rate passing the useless tip and failing the useful one', () => {
    const rate = ([well, all]) => well / all;
    assert.ok(share(runs, ([useless]) => rate(useless.given) >= 0.8) > 0.5);
    assert.ok(share(runs, ([, useful]) => rate(useful.given) >= 0.8) < 0.1);
    assert.ok(share(runs, ([useless]) => rate(useless.given) < rate(useless.notGiven)) > 0.8);
  });

  it('find a strong effect, and come to prefer the way that works', () => {
    const [{ first, chances }] = simulate(1, [{ base: 0.9, prevents: 0.9 }], 400).states;
    assert.deepEqual([first.verdict, chances], ['benefit', { early: 0.8, reactive: 0.1, none: 0.1 }]);
  });

  it('say nothing from a handful of sessions', () => {
    assert.equal(effectOf(simulate(1, [USEFUL], 30).states[0].units, 'early', 'none', 'recurred'), undefined);
  });

  it('keep a floor under each way, and withhold at most one time in five, whatever the data', () => {
    const unit = fc.record({ arm: fc.constantFrom(...ARMS), recurred: fc.constantFrom(0, 1) });
    fc.assert(
      fc.property(fc.array(unit, { maxLength: 80 }), (units) => {
        const { early, reactive, none } = chancesFrom(units);
        return Math.min(early, reactive, none) >= 0.1 && none <= 0.2 && Math.abs(early + reactive + none - 1) < 1e-9;
      }),
      { seed: 8 },
    );
  });
});
