import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { sandbox } from '../../support/project';
import { story, wrongFlag } from '../../support/story';
import { bytesOf, commit, countsOf, tipsOf, twoClones } from '../../support/teams';

const DB = {
  id: 'db',
  content: 'Start the database with `make db`.',
  effectiveness: { applied_count: 2, success_count: 2, last_applied: null },
};
const push = (box) => box.git('push', '--quiet', 'origin', 'HEAD:main');
const pull = (box, how = '--no-rebase') => box.git('pull', '--quiet', '--no-edit', how, 'origin', 'main');
const fileOf = (box) => readFileSync(join(box.store, 'db.yaml'), 'utf8');
const edit = (box, from, to) => box.put('.tips/db.yaml', fileOf(box).replace(from, to));

/** Ana and Ben each do something and commit it, and Ana pushes first. */
function diverged(byAna, byBen, { driver = true } = {}) {
  const clones = twoClones(DB);
  clones.forEach((box, i) => {
    if (driver) box.tips('merge', '--setup');
    [byAna, byBen][i](box);
    commit(box);
  });
  push(clones[0]);
  return clones;
}

const says =
  (...verdicts) =>
  (box) =>
    verdicts.forEach((verdict) => box.tips('feedback', 'db', verdict));

describe('two clones', () => {
  for (const how of ['--no-rebase', '--rebase']) {
    it(`learn the same lesson and give feedback, and lose no count in a pull ${how}`, () => {
      const works = (verdict) => (box) => {
        box.tips('extract', box.put('../run.jsonl', story(...wrongFlag())));
        box.tips('feedback', box.json('list').find(({ id }) => id !== 'db').id, verdict);
        says('success', verdict)(box);
      };
      const [ana, ben] = diverged(works('success'), works('failure'));
      pull(ben, how);
      push(ben);
      pull(ana);
      const lesson = (box) => box.json('list').find(({ id }) => id !== 'db');
      for (const box of [ana, ben]) {
        assert.deepEqual([box.git('status', '--porcelain'), box.files().length, box.json('list').length], ['', 3, 2]);
        assert.deepEqual(
          [countsOf(tipsOf(box).db), countsOf(lesson(box)), lesson(box).evidence.length],
          [[6, 5], [2, 1], 2],
        );
      }
      ana.tips('merge', '--yes');
      assert.deepEqual([ana.files().length, countsOf(lesson(ana))], [2, [2, 1]]);
    });
  }

  it('count nothing twice when they have also merged each other by hand', () => {
    const [ana, ben] = diverged(says('success'), says('failure'));
    ben.tips('merge', ana.root, '--yes');
    commit(ben);
    pull(ben);
    assert.deepEqual(countsOf(tipsOf(ben).db), [4, 3]);
  });

  it('keep feedback on a twin that the other has meanwhile joined to an older tip', () => {
    const older = { id: 'older', content: DB.content, created: '2026-01-01' };
    const [, ben] = diverged((box) => box.tips('merge', sandbox().putTip(older), '--yes'), says('success'));
    pull(ben);
    ben.tips('merge', '--yes');
    assert.deepEqual(
      ben.json('list').map((tip) => [tip.id, countsOf(tip)]),
      [['older', [3, 3]]],
    );
  });

  it('add up counts that an older release wrote, and keep both comments', () => {
    const older = (counts, comment) => (box) =>
      edit(box, /applied_count: 2\n {2}success_count: 2/, `${counts} # ${comment}`);
    const [, ben] = diverged(
      older('applied_count: 3\n  success_count: 3', 'from Ana'),
      older('applied_count: 4\n  success_count: 2', 'from Ben'),
    );
    pull(ben);
    assert.deepEqual(countsOf(tipsOf(ben).db), [5, 3]);
    assert.match(fileOf(ben), /from Ben[^]*from Ana/);
  });

  it("keep one's edit beside the other's feedback", () => {
    const [, ben] = diverged((box) => edit(box, 'make db', 'make up'), says('success'));
    pull(ben);
    const { db } = tipsOf(ben);
    assert.deepEqual([db.content, db.status, countsOf(db)], ['Start the database with `make up`.', 'active', [3, 3]]);
  });

  it('that both reword a tip get a clean merge, and a choice to make', () => {
    const [ana, ben] = diverged(...['make up', 'make start'].map((words) => (box) => edit(box, 'make db', words)));
    pull(ben);
    const [{ id, sides }] = ben.json('conflicts');
    assert.equal(tipsOf(ben).db.status, 'held');
    ben.tips('conflicts', id, sides[0].content.includes('make up') ? 'left' : 'right');
    commit(ben);
    push(ben);
    pull(ana);
    assert.deepEqual([tipsOf(ana).db.content, tipsOf(ana).db.status], ['Start the database with `make up`.', 'active']);
  });

  it('get markers, and lose neither side, where a side is no tip or the program has gone', () => {
    const [, ben] = diverged((box) => edit(box, 'applied_count: 2', 'applied_count: ['), says('success'));
    assert.throws(() => pull(ben), /merged as text/);
    assert.match(fileOf(ben), /<{7} ours\n {2}applied_count: 3[^]*applied_count: \[/);
    const marked = bytesOf(ben);
    assert.match(ben.try(['merge', '--yes']).stderr, /db.yaml:\d+: there is an unresolved git conflict/);
    assert.deepEqual(bytesOf(ben), marked);

    const [, cam] = diverged(says('success'), says('failure'));
    rmSync(join(cam.env.TIPS_HOME, 'bin'), { recursive: true });
    assert.throws(() => pull(cam));
    cam.tips('merge', '--yes');
    assert.deepEqual(countsOf(tipsOf(cam).db), [4, 3]);
  });

  describe('with no driver', () => {
    function conflicted() {
      const [, ben] = diverged(says('success'), says('failure'), { driver: false });
      assert.throws(() => pull(ben));
      assert.match(fileOf(ben), /^<{7} /m);
      return ben;
    }

    it('have the markers repaired in the middle of the merge', () => {
      const ben = conflicted();
      assert.match(ben.tips('merge', '--dry-run'), /repaired +db/);
      assert.match(fileOf(ben), /^<{7} /m);
      assert.match(ben.tips('merge', '--yes'), /git add/);
      assert.deepEqual(countsOf(tipsOf(ben).db), [4, 3]);
    });

    it('have markers repaired that were committed', () => {
      const ben = conflicted();
      commit(ben);
      ben.tips('merge', '--yes');
      assert.deepEqual(countsOf(tipsOf(ben).db), [4, 3]);
    });

    it("are told when an older release's counts can't be known", () => {
      const box = sandbox();
      const side = (n) => `  applied_count: ${n}\r\n`;
      box.put(
        '.tips/db.yaml',
        `id: db\r\ncontent: Lint.\r\neffectiveness:\r\n<<<<<<< HEAD\r\n${side(3)}=======\r\n${side(5)}>>>>>>> main\r\n`,
      );
      assert.match(box.tips('merge', '--yes'), /check its counts/);
      assert.deepEqual(countsOf(tipsOf(box).db), [5, 0]);
    });
  });
});

describe('tips merge --setup', () => {
  it('changes no tracked file, can be repeated, and can be undone', () => {
    const box = sandbox({ env: { TIPS_DIR: "team's [tips]" } });
    const driverOf = (path) => box.git('check-attr', 'merge', '--', path).trim().split(': ').at(-1);
    const config = box.git('config', '--local', '--list');
    [1, 2].forEach(() => box.tips('merge', '--setup'));
    const paths = ["team's [tips]/a.yaml", "team's [tips]/.archive/a.yaml", 'compose.yaml'];
    assert.deepEqual(paths.map(driverOf), ['trajectory-tips', 'trajectory-tips', 'unspecified']);
    assert.equal(box.git('status', '--porcelain'), '');
    box.tips('merge', '--remove-setup');
    assert.deepEqual([driverOf(paths[0]), box.git('config', '--local', '--list')], ['unspecified', config]);
  });

  it('says so outside a repository', () => {
    assert.match(sandbox({ git: false }).try(['merge', '--setup']).stderr, /not in a git repository/);
  });
});
