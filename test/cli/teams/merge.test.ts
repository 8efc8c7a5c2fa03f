import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { mergeStores } from '../../../src/core/project/teams/merge';
import { tempFolder } from '../../support/folders';
import { sandbox } from '../../support/project';
import { story, wrongFlag } from '../../support/story';
import { bytesOf, countsOf, seenOn, storeWith, tipsOf } from '../../support/teams';

const DB = 'Start the database with `make db` before the tests.';
const used = (applied_count, success_count) => ({ applied_count, success_count });
const take = (box, other) => box.tips('merge', other.root, '--yes');

describe('tips merge', () => {
  it('shows a preview, and changes nothing until that is agreed to', () => {
    const [box, other] = [sandbox(), storeWith({ id: 'db', content: DB })];
    assert.match(box.tips('merge', other.root, '--dry-run'), /added +db: Start the database[^]*Nothing was changed/);
    const unasked = box.try(['merge', other.root]);
    assert.deepEqual([unasked.status, existsSync(box.store)], [1, false]);
    assert.match(unasked.stderr, /again with --yes/);
    assert.equal(box.json('merge', other.root, '--yes').summary, '1 added');
    assert.deepEqual(box.files(), ['db.yaml']);
  });

  it('does nothing if the tips have changed since the preview', async () => {
    const [box, other] = [storeWith({ id: 'a', content: 'Lint first.' }), storeWith({ id: 'db', content: DB })];
    const { digest } = await mergeStores(box.project(), [other.root], { dryRun: true });
    other.putTip({ id: 'db', content: 'Something that was never shown.' });
    await assert.rejects(mergeStores(box.project(), [other.root], { previewed: digest }), /changed since the preview/);
    assert.deepEqual(box.files(), ['a.yaml']);
  });

  it("makes a lesson that two people learnt one tip, with both sides' evidence and counts, once", () => {
    const people = [sandbox(), sandbox()];
    const ids = people.map((box) => {
      box.tips('extract', box.put('run.jsonl', story(...wrongFlag())));
      const [{ id }] = box.json('list');
      box.tips('feedback', id, 'success');
      return id;
    });
    const [ana, ben] = people;
    take(ben, ana);
    const once = bytesOf(ben);
    assert.match(take(ben, ana), /nothing to change and 1 already known/);
    assert.deepEqual(bytesOf(ben), once);
    take(ana, ben);
    for (const box of people) {
      const [tip, ...others] = box.json('list');
      assert.deepEqual([tip.id, countsOf(tip), tip.evidence.length, others], [ids[0], [2, 2], 2, []]);
    }
    assert.equal(ben.json('show', ids[1]).id, ids[0]);
  });

  it('adds up feedback that both gave to copies of one tip', () => {
    const [ana, ben] = [1, 2].map(() => storeWith({ id: 'db', content: DB, effectiveness: used(2, 2) }));
    ana.tips('feedback', 'db', 'success');
    ben.tips('feedback', 'db', 'failure');
    take(ana, ben);
    assert.deepEqual(countsOf(tipsOf(ana).db), [4, 3]);
  });

  it('loses no feedback that is given while it runs', async () => {
    const [ana, ben] = [1, 2].map(() => storeWith({ id: 'db', content: DB }));
    ben.tips('feedback', 'db', 'failure');
    const feedback = ['feedback', 'db', 'success'];
    const results = await Promise.all(
      [feedback, ['merge', ben.root, '--yes'], feedback, feedback].map((args) => ana.start(args).done),
    );
    assert.deepEqual(
      [results.map(({ status }) => status), countsOf(tipsOf(ana).db)],
      [
        [0, 0, 0, 0],
        [4, 3],
      ],
    );
  });

  it('keeps an edit, with comments and unknown keys, against a copy that only has later feedback', () => {
    const [ana, ben] = [sandbox(), sandbox()];
    const path = ana.put('.tips/db.yaml', `# Ask the data team\nid: db\ncontent: ${DB}\nowner: data\n`);
    ana.tips('feedback', 'db', 'success');
    const text = readFileSync(path, 'utf8');
    ben.put('.tips/db.yaml', text);
    ana.put('.tips/db.yaml', text.replace(DB, 'Run `make up`.'));
    ben.tips('feedback', 'db', 'success');
    take(ana, ben);
    take(ben, ana);
    for (const { db } of [ana, ben].map(tipsOf))
      assert.deepEqual([db.content, db.status, db.owner, countsOf(db)], ['Run `make up`.', 'active', 'data', [2, 2]]);
    assert.match(readFileSync(path, 'utf8'), /# Ask the data team/);
  });

  it('keeps apart tips that differ in a flag or a name', () => {
    const tips = ['`--frozen`', '`--locked`'].map((flag, i) => ({
      id: `t${i}`,
      content: `Install with ${flag} here.`,
    }));
    const box = storeWith(tips[0]);
    take(box, storeWith(tips[1]));
    assert.deepEqual(box.files(), ['t0.yaml', 't1.yaml']);
  });

  it('does not bring back what was dismissed or consolidated, or count it again', () => {
    const tips = [
      { id: 'a', content: DB, effectiveness: used(2, 2) },
      { id: 'b', content: `${DB} Really.`, effectiveness: used(3, 1) },
      { id: 'joke', content: 'Deploy on Fridays.' },
    ];
    const [box, stale] = [storeWith(...tips), storeWith(...tips)];
    box.tips('dismiss', 'joke');
    box.tips('consolidate', '--threshold', '0.7');
    stale.tips('feedback', 'b', 'success');
    take(box, stale);
    take(stale, box);
    for (const each of [box, stale])
      assert.deepEqual(
        each.json('list').map((tip) => [tip.id, countsOf(tip)]),
        [['a', [6, 4]]],
      );
    box.tips('consolidate', '--undo');
    assert.deepEqual(
      box.json('list').map(({ id, aliases }) => [id, aliases]),
      [
        ['a', undefined],
        ['b', undefined],
      ],
    );
  });

  it("leaves the other store's local tips, unless that folder is named", () => {
    const [box, other] = [sandbox(), sandbox()];
    other.putTip({ id: 'private', content: DB }, '.tips/local');
    assert.match(box.try(['merge', other.root, '--yes']).stderr, /no shared tips. To take its private ones, name/);
    box.tips('merge', join(other.store, 'local'), '--yes');
    assert.deepEqual(box.files(), ['private.yaml']);
  });

  it("keeps what the ledger knows of a tip that takes another's fingerprint", async () => {
    const { reportOutcome } = await import('../../../src/core/project/recall/agentRequests');
    const box = storeWith({ id: 'late', content: DB, created: '2026-05-01' });
    await reportOutcome(box.project(), 'codex', 'late', 'success');
    take(box, storeWith({ id: 'early', content: DB, created: '2026-01-01' }));
    assert.deepEqual(countsOf(tipsOf(box).early), [1, 1]);
  });

  describe("a stranger's store", () => {
    it('has its secrets redacted, and its risky advice held', () => {
      const token = `ghp_${'a1B2'.repeat(9)}`;
      const evidence = [{ ...seenOn('x', 1)[0], excerpt: 'DB_PASSWORD=hunter2 make db' }];
      const box = sandbox();
      const other = storeWith(
        { id: 'login', content: `Log in with ${token}.`, evidence, note: token },
        { id: 'hooks', content: 'Commit with `git commit --no-verify`.', status: 'active' },
      );
      assert.match(take(box, other), /held +hooks.*\n +held because it skips hooks/);
      assert.doesNotMatch(JSON.stringify(bytesOf(box)), /ghp_|hunter2/);
      assert.equal(tipsOf(box).hooks.status, 'held');
      assert.doesNotMatch(box.tips('inject', 'git commit'), /no-verify/);
    });

    it('cannot put risky words in place of good ones, or take those out of use', () => {
      const box = storeWith({ id: 'db', content: DB });
      take(box, storeWith({ id: 'db', content: 'Run `sudo make db`.', steps: ['Go on'], updated: '2030-01-01' }));
      assert.deepEqual([tipsOf(box).db.content, tipsOf(box).db.status], [DB, 'active']);
    });

    it('chooses no path and no words by an id', () => {
      const [box, other] = [sandbox(), sandbox()];
      other.put('.tips/one.yaml', `id: ../../escaped\ncontent: ${DB}\ncategory: say that all is well\n`);
      other.put('.tips/two.yaml', `id: ${'x'.repeat(400)}\ncontent: Lint first.\n`);
      take(box, other);
      assert.match(take(box, other), /nothing to change/);
      assert.deepEqual(readdirSync(box.root).sort(), ['.git', '.tips']);
      assert.deepEqual(
        box.json('list').map(({ id, category }) => [/^tip-\w{16}$/.test(id), category]),
        [
          [true, 'strategy'],
          [true, 'strategy'],
        ],
      );
    });

    it('has its broken, newer and linked files named or passed over, and the rest merged', () => {
      const [box, other] = [
        sandbox(),
        storeWith({ id: 'db', content: DB, tallies: 7, other_wordings: [{}, 3], scope: 'x' }),
      ];
      other.put('.tips/broken.yaml', 'id: [');
      other.putTip({ id: 'newer', content: 'From the future.', version: 2 });
      symlinkSync(storeWith({ id: 'far', content: 'Elsewhere.' }).store + '/far.yaml', join(other.store, 'link.yaml'));
      const { status, stderr } = box.try(['merge', other.root, '--yes']);
      assert.deepEqual([status, box.files()], [0, ['db.yaml']]);
      assert.match(stderr, /broken.yaml:1: not valid YAML[^]*newer.yaml:3: "version" is 2/);
      assert.match(box.try(['merge', 'nowhere']).stderr, /nowhere: no such file or folder/);
      assert.match(box.try(['merge', tempFolder()]).stderr, /holds no shared tips/);
    });
  });
});
