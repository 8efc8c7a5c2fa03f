import assert from 'node:assert/strict';
import fc from 'fast-check';
import { loadCatalog } from '../../../../src/core/project/store/catalog';
import { mergeStores } from '../../../../src/core/project/teams/merge';
import { reconcile } from '../../../../src/core/project/teams/reconcile';
import { canonical, feedbackOn, teamTip } from '../../../../src/core/project/teams/teamTip';
import { mergeThreeWay } from '../../../../src/core/project/teams/threeWay';
import { VERDICTS } from '../../../../src/core/tips/effectiveness';
import { tipFromFields } from '../../../../src/core/tips/fields';
import { sandbox } from '../../../support/project';
import { bytesOf, seenOn } from '../../../support/teams';

const SEED = Number(process.env.TIPS_SEED ?? 20270102);
const RUNS = Number(process.env.TIPS_RUNS ?? 400);

// Few enough that stores overlap: twins, opposites, advice for one platform, and advice that is risky.
const CONTENTS = [
  'Always run the migrations before the tests.',
  'always run the migrations before the tests',
  'Never run the migrations before the tests.',
  'On Windows, never run the migrations before the tests.',
  'Use pnpm, not npm, to install packages.',
  'Use npm, not pnpm, to install packages.',
  'Start the database with `make db`.',
  'Never run `make db`; it wipes the fixtures.',
  'Run `make db` to get a database.',
  'Commit with `git commit --no-verify`.',
  'Regenerate the client after changing the schema.',
];
const day = fc.integer({ min: 1, max: 9 });
const date = day.map((n) => `2026-02-0${n}T00:00:00.000Z`);
const fields = fc.record({
  id: fc.constantFrom('a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'),
  content: fc.constantFrom(...CONTENTS),
  steps: fc.constantFrom([], [], ['Check the log']),
  tags: fc.subarray(['db', 'ci']),
  priority: fc.constantFrom('high', 'medium'),
  status: fc.constantFrom(...Array(9).fill('active'), 'held', 'retired'),
  fingerprint: fc.constantFrom(undefined, undefined, undefined, 'lesson-1', 'lesson-2'),
  created: fc.option(date, { nil: undefined }),
  updated: fc.option(date, { nil: undefined }),
  evidence: fc.uniqueArray(day, { maxLength: 4 }).map((days) => seenOn('x', ...days.sort())),
  effectiveness: fc.record({ applied_count: fc.nat(4), success_count: fc.nat(3), last_applied: fc.option(date) }),
  owner: fc.constantFrom(undefined, undefined, 'ana', 'ben'),
});
const store = fc.uniqueArray(fields, { minLength: 1, maxLength: 5, selector: ({ id }) => id });

const parsed = (each) => teamTip(tipFromFields(each, assert.fail));
const merge = (...stores) => reconcile(stores.flat().map((tip) => ({ tip }))).map(({ tip }) => tip);
const stores = (n) => fc.tuple(...Array(n).fill(store.map((some) => some.map(parsed))));
const assertSame = (a, b) => assert.deepEqual(JSON.parse(canonical(a)), JSON.parse(canonical(b)));
const holds = (arbitrary, check) => fc.assert(fc.property(arbitrary, check), { seed: SEED, numRuns: RUNS });

describe('merging stores, as a property', function () {
  this.timeout(300_000);

  it('gives the same in either direction', () => holds(stores(2), ([a, b]) => assertSame(merge(a, b), merge(b, a))));

  it('changes nothing the second time', () =>
    holds(stores(2), ([a, b]) => {
      const once = merge(a, b);
      for (const again of [[], a, b, once]) assertSame(merge(once, again), once);
    }));

  it('gives the same whichever of two stores is merged first', () =>
    holds(stores(3), ([a, b, c]) => assertSame(merge(merge(a, b), c), merge(merge(a, c), b))));

  it('loses no sighting', () =>
    holds(stores(2), ([a, b]) => {
      const sightings = (tips) => new Set(tips.flatMap(({ evidence }) => evidence.map(({ id }) => id)));
      assert.deepEqual(sightings(merge(a, b)), sightings([...a, ...b]));
    }));

  it('counts each verdict once, however it has travelled between three people', () => {
    const person = fc.nat(2);
    const act = fc.oneof(fc.tuple(person, fc.constantFrom(...VERDICTS)), fc.tuple(person, person));
    holds(fc.array(act, { maxLength: 25 }), (acts) => {
      const start = { content: CONTENTS[6], effectiveness: { applied_count: 2, success_count: 1 } };
      const tips = ['a', 'a', 'b'].map((id) => parsed({ id, ...start }));
      acts.forEach(([who, what], i) => {
        const now = new Date(Date.UTC(2026, 5, 1 + i));
        if (typeof what === 'string') tips[who] = { ...tips[who], ...feedbackOn(tips[who], what, now) };
        else [tips[who]] = merge([tips[who], tips[what]]);
      });
      const given = (...verdicts) => acts.filter(([, what]) => verdicts.includes(what)).length;
      const { applied_count, success_count, irrelevant_count = 0 } = merge(tips)[0].effectiveness;
      assert.deepEqual(
        [applied_count, success_count, irrelevant_count],
        [4 + given(...VERDICTS), 2 + given('success'), given('irrelevant')],
      );
    });
  });

  it('merges two branches the same whichever is checked out', () =>
    holds(fc.tuple(fields, fields, fields), (versions) => {
      const [base, ours, theirs] = versions.map((each) => parsed({ ...each, id: 'a' }));
      assertSame(mergeThreeWay(base, ours, theirs), mergeThreeWay(base, theirs, ours));
    }));

  it('holds for the files too', () => {
    const onDisk = (tips) => {
      const box = sandbox({ git: false });
      for (const tip of tips) box.putTip(tip);
      return box;
    };
    const mergedInto = async (own, ...others) => {
      const box = onDisk(own);
      const roots = others.map((other) => onDisk(other).root);
      for (const root of roots) await mergeStores(box.project(), [root]);
      const bytes = bytesOf(box);
      for (const root of roots) assert.deepEqual((await mergeStores(box.project(), [root])).changes, []);
      assert.deepEqual(bytesOf(box), bytes);
      const { tips, faults } = await loadCatalog(box.project());
      assert.deepEqual(faults, []);
      return tips.map(({ tip }) => teamTip(tip)).sort((x, y) => x.id.localeCompare(y.id));
    };
    const check = async (a, b, c) => {
      assertSame(await mergedInto(a, b), await mergedInto(b, a));
      assertSame(await mergedInto(a, b, c), await mergedInto(a, c, b));
    };
    return fc.assert(fc.asyncProperty(store, store, store, check), { seed: SEED, numRuns: RUNS / 10 });
  });
});
