// The figures of docs/effect.md, from the seeded simulation.
import { effectOf } from '../src/core/evidence/effects';
import { covers, share, simulate, trueEffect } from '../test/support/simulation';
import { median, row } from './measure';

const percent = (part) => `${(100 * part).toFixed(1)}%`;
const seeds = (count) => Array.from({ length: count }, (_, i) => 1000 + i);

export function benchExperiment() {
  const tips = [
    { base: 0.25, prevents: 0 },
    { base: 0.6, prevents: 0.35 },
  ];
  const runs = seeds(400).map((seed) => simulate(seed, tips, 1000).states);
  const rate = ([well, all]) => well / all;
  for (const [i, name] of ['useless', 'useful'].entries()) {
    const own = runs.map((run) => run[i]);
    row(
      `A ${name} tip: the interval covers its effect`,
      percent(share(own, ({ units }) => covers(effectOf(units, 'early', 'none', 'recurred'), trueEffect(tips[i])))),
    );
    row('  ever shown as having a benefit', percent(share(own, ({ first }) => first?.verdict === 'benefit')));
    row('  a naive success rate of 80% or more', percent(share(own, ({ given }) => rate(given) >= 0.8)));
    row(
      '  sessions with it go worse than those without',
      percent(share(own, ({ given, notGiven }) => rate(given) < rate(notGiven))),
    );
  }
  for (const tip of [
    { base: 0.9, prevents: 0.9 },
    { base: 0.6, prevents: 0.5 },
    { base: 0.15, prevents: 0.8 },
  ]) {
    for (const count of [1, 5]) {
      const at = seeds(21).map(
        (seed) => simulate(seed, Array(count).fill(tip), 6000, { untilVerdict: true }).pooledAt ?? Infinity,
      );
      row(
        `Sessions to a verdict: ${count} of ${percent(-trueEffect({ ...tip, prevents: 1 }))} to ${percent(trueEffect(tip) - trueEffect({ ...tip, prevents: 1 }))}`,
        median(at),
      );
    }
  }
}
