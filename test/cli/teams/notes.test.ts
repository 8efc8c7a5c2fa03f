import assert from 'node:assert/strict';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { putAll, threeChanges } from '../../support/histories';
import { twoClones } from '../../support/teams';

/** Ana has seen one change and Ben all three. Each adds a remark and shares the note, and she pushes first. */
function bothShare({ driver }) {
  const [clones, sessions] = [twoClones(), threeChanges()];
  clones.forEach((box, i) => {
    if (driver) box.tips('merge', '--setup');
    box.tips('import', ...putAll(box, sessions.slice(0, i ? 8 : 4)));
    appendFileSync(box.json('history', 'run tests').path, `\nA remark of ${i ? 'Ben' : 'Ana'}.\n`);
    box.tips('history', 'run tests', '--share');
    box.git('add', '.tips/notes');
    box.git('commit', '--quiet', '-m', 'Share a note');
  });
  clones[0].git('push', '--quiet', 'origin', 'HEAD:main');
  return clones[1];
}
const pull = (box) => box.git('pull', '--quiet', '--no-rebase', '--no-edit', 'origin', 'main');
const noteOf = (box) => readFileSync(join(box.store, 'notes/run-tests.md'), 'utf8');

function assertWhole(text) {
  assert.deepEqual(text.match(/\d changes? \w+ recorded|A remark of \w+|[<=>]{7}/g), [
    '3 changes are recorded',
    'A remark of Ben',
    'A remark of Ana',
  ]);
}

describe('a note that two teammates share', () => {
  it('is merged by the driver, with the later history and both remarks', () => {
    const ben = bothShare({ driver: true });
    pull(ben);
    assertWhole(noteOf(ben));
  });

  it('can be read with conflict markers in it, and is repaired by a merge', () => {
    const ben = bothShare({ driver: false });
    assert.throws(() => pull(ben));
    assertWhole(ben.tips('history', 'run tests'));
    assert.match(ben.tips('merge', '--dry-run'), /repaired +run-tests.md/);
    assert.match(noteOf(ben), /<{7}/);
    ben.tips('merge', '--yes');
    assertWhole(noteOf(ben));
  });
});
