import assert from 'node:assert/strict';
import { randomLcg } from 'd3-random';
import { evolve, paretoFront } from '../../../src/core/foresight/coaching/gepa';
import { chancesBy } from '../../../src/core/foresight/forecast';
import { judged } from '../../../src/core/foresight/predictors/coached';
import { ngrams } from '../../../src/core/foresight/predictors/ngrams';
import { averagePrecision, forecastFrom, membersFrom, trials } from '../../../src/core/foresight/train';

let sessions = 0;
/** A name that ends in `!` is the tip's mistake, and one that ends in `?` its situation going well. */
const run = (...names) => ({
  session: `s${++sessions}`,
  calls: names.map((name) => [name.replace(/[!?]$/, '')]),
  needs: names.flatMap((name, at) => (/[!?]$/.test(name) ? [{ tip: 'tip', at, failed: name.endsWith('!') }] : [])),
});
const times = (count, make) => Array.from({ length: count }, make);
const idle = times(12, () => 'read');
const recent = (...names) => names.map((name) => [name]);

describe('predictors', () => {
  it('are all given a say where calls foretell the need, and none where it comes at random', () => {
    const patterned = times(30, (_, i) =>
      i % 2 ? run(...idle, 'lint') : run(...idle, ...times(5, () => ['plan', 'init']).flat(), 'apply!'),
    );
    assert.deepEqual(
      trials({ runs: patterned, labels: [] }).map(({ weight }) => weight > 0),
      [true, true, true, false, false],
    );
    const random = randomLcg(3);
    const noisy = times(120, () =>
      run(...times(80, () => (random() < 0.03 ? 'apply!' : 'abcd'[Math.floor(4 * random())]))),
    );
    assert.deepEqual(
      trials({ runs: noisy, labels: [] }).filter(({ weight }) => weight),
      [],
    );
  });

  it('n-grams tell two orders of the same calls apart', () => {
    const model = ngrams.train({
      runs: times(10, (_, i) => (i % 2 ? run('a', 'b', 'c', 'x!') : run('b', 'a', 'c', 'y'))),
      labels: [],
    });
    assert.ok(ngrams.score(model, recent('a', 'b', 'c')).tip > 0.6);
    assert.equal(ngrams.score(model, recent('b', 'a', 'c')).tip, undefined);
  });

  it('n-grams notice a missing step: a push with no fetch', () => {
    const runs = times(10, (_, i) =>
      i % 2 ? run('edit', 'git commit', 'git push!') : run('git fetch', 'edit', 'git commit', 'git push?'),
    );
    const model = ngrams.train({ runs, labels: [] });
    assert.ok(ngrams.score(model, recent('test', 'git commit')).tip > 0.6);
    assert.ok(ngrams.score(model, recent('git fetch', 'edit', 'git commit')).tip < 0.2);
  });

  it('a match that a judge found harmful counts against the others', () => {
    const runs = times(6, () => run('a', 'x!'));
    const labels = runs.map(({ session }) => ({ session, at: 0, tip: 'tip', after: ['a'], verdict: 'harmful' }));
    const weights = ['co-occurrence', judged.name].map((name) => ({ name, weight: 0.5 }));
    assert.ok(chancesBy(membersFrom({ runs, labels }, weights), recent('a')).tip < 0);
  });

  describe('leave a tip to the briefing', () => {
    const unheralded = (runs, wasGiven) =>
      forecastFrom(membersFrom({ runs, labels: [] }, [{ name: 'co-occurrence', weight: 1 }]), runs, wasGiven)
        .unheralded;

    it('if its mistake comes with no sign, and not if they see it coming', () => {
      assert.deepEqual(unheralded(times(10, (_, i) => (i % 2 ? run('x!') : run('a')))), ['tip']);
      assert.deepEqual(unheralded(times(10, (_, i) => (i % 2 ? run('b', 'x!') : run('a')))), []);
    });

    it('until the mistake has stopped, unless the tip is what stopped it', () => {
      const runs = [...times(3, () => run('x!')), ...times(40, () => run('x?'))];
      assert.deepEqual([unheralded(runs), unheralded(runs, () => true)], [[], ['tip']]);
    });
  });

  it('average precision is 1 for a perfect ranking, and the base rate for none', () => {
    const runs = [run('a', 'x!'), run('b', 'b')];
    assert.equal(
      averagePrecision(runs, (calls) => ({ tip: Number(calls.at(-1)[0] === 'a') })),
      1,
    );
    assert.equal(
      averagePrecision(runs, () => ({})),
      0.25,
    );
  });
});

describe('GEPA', () => {
  it('breeds from each prompt that is best somewhere, and from none that is beaten everywhere', () => {
    const pool = [
      [3, 0, 1],
      [0, 3, 0],
      [2, 2, 0],
      [0, 0, 0],
    ].map((scores, prompt) => ({ prompt, scores }));
    assert.deepEqual(
      paretoFront(pool).map(({ prompt }) => prompt),
      [0, 0, 1],
    );
  });

  it('improves a prompt from its errors, within its budget of calls', async () => {
    let calls = 0;
    const { table } = await evolve({
      runs: times(8, (_, i) => run(i % 2 ? 'plan' : 'init', 'x!')),
      first: '',
      select: async (prompt) => (calls++, Object.fromEntries(prompt.split(' ').map((name) => [name, { tip: 0.9 }]))),
      reflect: async (prompt, [fault = '']) => (calls++, `${prompt} ${/After "(\w+)"/.exec(fault)?.[1]}`),
      describe: String,
      calls: 10,
      random: randomLcg(1),
    });
    assert.ok(table.plan && table.init && calls <= 10);
  });

  it('spends no call on a prompt that it has tried', async () => {
    const selected = [];
    await evolve({
      runs: [run('plan', 'x!')],
      first: 'rule',
      select: async (prompt) => (selected.push(prompt), {}),
      reflect: async (prompt) => prompt,
      describe: String,
      calls: 10,
      random: randomLcg(1),
    });
    assert.deepEqual(selected, ['rule']);
  });
});
