import assert from 'node:assert/strict';
import { existsSync, readdirSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../../support/folders';
import { countsOf, storeWith } from '../../support/teams';

const KILLER = pathToFileURL(join(ROOT, 'test/support/killAtStep.mjs'));

const twins = () =>
  storeWith(
    ...['one', 'two', 'three'].map((id, i) => ({
      id,
      content: `Vacuum sqlite after a bulk delete${['.', ', always.', ', too.'][i]}`,
      effectiveness: { applied_count: 2, success_count: 1 },
    })),
  );
const filesOf = (box) => readdirSync(box.store, { recursive: true }).filter((name) => name.includes('.yaml'));
const stateOf = (box) => [box.json('list').map((tip) => [tip.id, ...countsOf(tip)]), filesOf(box).sort()];

/** False if the command had fewer steps. */
function killedAt(step, box, flag) {
  const env = { ...box.env, NODE_OPTIONS: `--import=${KILLER}`, KILL_AT: String(step) };
  const { status } = box.try(['consolidate', flag], { env });
  // Spares the wait for the dead writer's lock.
  if (existsSync(join(box.store, '.lock'))) utimesSync(join(box.store, '.lock'), 0, 0);
  return status !== 0;
}

describe('a consolidation that is killed among its renames', function () {
  this.timeout(120_000);

  for (const flag of ['--yes', '--undo']) {
    it(`is finished by the next read: ${flag}`, () => {
      const states = [];
      for (let step = 1, killed = true; killed; step++) {
        const box = twins();
        if (flag === '--undo') box.tips('consolidate', '--yes');
        killed = killedAt(step, box, flag);
        states.push(stateOf(box));
      }
      assert.ok(states.length > 6);
      assert.equal(states.at(-1)[0].length, flag === '--yes' ? 1 : 3);
      for (const state of states) assert.deepEqual(state, states.at(-1));
    });
  }

  it('can be undone', () => {
    const box = twins();
    const before = stateOf(box);
    assert.ok(killedAt(4, box, '--yes'));
    box.tips('consolidate', '--undo');
    assert.deepEqual(stateOf(box), before);
  });

  it('loses no tip if its drafts have been cleaned away', () => {
    const box = twins();
    const before = stateOf(box);
    assert.ok(killedAt(1, box, '--yes'));
    for (const name of filesOf(box).filter((each) => each.endsWith('.tmp'))) rmSync(join(box.store, name));
    assert.deepEqual(stateOf(box), before);
  });
});
