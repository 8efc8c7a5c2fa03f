import assert from 'node:assert/strict';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { shared, tempFolder } from '../support/folders';
import { eventually, sandbox } from '../support/project';
import { story, wrongFlag } from '../support/story';

const TIP = {
  id: 'tip-1',
  content: 'Vacuum the sqlite file after a bulk delete.',
  domain: 'db',
  priority: 'high',
  created: '2026-03-01T00:00:00.000Z',
};

function withTip() {
  const box = sandbox();
  box.putTip(TIP);
  return box;
}

describe('the store, through the command', () => {
  it('names a broken file with its line, and the rest still work', () => {
    const box = withTip();
    box.put('.tips/broken.yaml', 'id: x\ncontent: a\n  b: c\n');
    box.put('.tips/copy.yml', 'id: tip-1\ncontent: Something else\n');
    const { status, stdout, stderr } = box.try(['query', 'sqlite vacuum', '--json']);
    assert.deepEqual([status, JSON.parse(stdout).results.length], [0, 1]);
    assert.match(stderr, /^Warning: Skipping \.tips\/broken\.yaml:2: not valid YAML/m);
    assert.match(stderr, /"id" is also that of/);
  });

  it('sees a hand edit on the very next query, even one of the same size and time', () => {
    const box = withTip();
    const path = join(box.store, 'tip-1.yaml');
    utimesSync(path, 1e9, 1e9);
    box.tips('list');
    writeFileSync(path, readFileSync(path, 'utf8').replace('sqlite', 'duckdb'));
    utimesSync(path, 1e9, 1e9);
    assert.equal(box.json('query', 'duckdb').results.length, 1);
  });

  it('is found from a subfolder, and is not made by a command that only reads', () => {
    const box = withTip();
    assert.match(box.try(['list'], { cwd: join(box.put('a/b/c', ''), '..') }).stdout, /Total: 1/);
    const empty = sandbox();
    assert.deepEqual(empty.json('query', 'x'), { method: 'none', results: [] });
    assert.deepEqual([empty.try(['feedback', 'nope', 'success']).status, existsSync(empty.store)], [1, false]);
  });

  it('filters and counts', () => {
    const box = withTip();
    box.putTip({ id: 'tip-2', content: 'Undated', category: 'recovery' });
    const ids = (...flags) => box.json('list', ...flags).map(({ id }) => id);
    assert.deepEqual(
      [
        ids('--priority', 'high,low'),
        ids('--category', 'recovery'),
        ids('--domain', 'DB'),
        ids('--since', '2026-03-02'),
      ],
      [['tip-1'], ['tip-2'], [], ['tip-2']],
    );
    assert.deepEqual(JSON.parse(box.tips('list', '--stats')), {
      total: 2,
      byCategory: { strategy: 1, recovery: 1 },
      byDomain: { db: 1, general: 1 },
    });
  });

  it('makes tips with one fingerprint act as one', () => {
    const box = sandbox();
    for (const id of ['a', 'b'])
      box.putTip({
        ...TIP,
        id,
        fingerprint: 'f',
        effectiveness: { applied_count: 2, success_count: 2 },
        evidence: [{ id, session: id }],
      });
    assert.deepEqual(
      box.json('list').map(({ badge, evidence }) => [badge, evidence.length]),
      [['proven', 2]],
    );
    box.tips('dismiss', 'a');
    assert.deepEqual(box.files(), []);
  });

  it('holds a risky tip from a clone until this user approves these words', () => {
    const box = sandbox();
    const risky = { ...TIP, status: 'active', steps: ['Run `sudo vacuumdb`'] };
    const delivered = () => box.tips('inject', 'sqlite vacuum').includes('tip-1');
    box.putTip(risky);
    assert.equal(delivered(), false);
    box.tips('approve', 'tip-1');
    assert.equal(delivered(), true);
    box.putTip({ ...risky, steps: ['Run `sudo rm -rf /`'] });
    assert.equal(delivered(), false);
  });

  it('neither reads nor writes through a link', () => {
    const [box, outside] = [sandbox(), tempFolder()];
    writeFileSync(join(outside, 'x.yaml'), 'id: x\ncontent: Outside\n');
    symlinkSync(outside, box.store);
    const { status, stderr } = box.try(['extract', box.put('a.jsonl', story(...wrongFlag()))]);
    assert.match(stderr, /is a link/);
    assert.deepEqual([status, box.json('list'), readdirSync(outside)], [1, [], ['x.yaml']]);
  });

  it('prints no escape sequence from a tip', () => {
    const box = sandbox();
    box.putTip({ id: 'a', content: 'safe\u001b]0;title\u0007 \u001b[2Jtext' });
    assert.match(box.tips('list'), /content: safe text/);
  });

  it('refuses a ledger from a newer version, and leaves it alone', () => {
    const box = withTip();
    box.tips('approve', 'tip-1');
    const ledger = join(box.project().state, 'ledger.jsonl');
    writeFileSync(ledger, '{"version":2}');
    assert.match(box.try(['dismiss', 'tip-1']).stderr, /newer Trajectory Tips/);
    assert.deepEqual([readFileSync(ledger, 'utf8'), box.files().length], ['{"version":2}', 1]);
  });

  it('loses no feedback to parallel writers', async () => {
    const box = withTip();
    const runs = await Promise.all(Array.from({ length: 12 }, () => box.start(['feedback', 'tip-1', 'success']).done));
    assert.deepEqual([...new Set(runs.map(({ status }) => status))], [0]);
    assert.equal(box.json('list')[0].effectiveness.success_count, 12);
  });

  it('survives a writer killed with the lock in its hand', async () => {
    const box = withTip();
    const paths = Array.from({ length: 150 }, (_, i) => box.put(`logs/${i}.jsonl`, story(...wrongFlag(`tool${i} up`))));
    const run = box.start(['import', ...paths]);
    await eventually(() => box.files().length > 1);
    run.child.kill('SIGKILL');
    await run.done;
    mkdirSync(join(box.store, '.lock'), { recursive: true });
    box.put('.tips/tip-1.yaml.123-0.tmp', 'id: half');
    const { status, stderr } = box.try(['import', ...paths]);
    assert.equal(status, 0, stderr);
    assert.deepEqual(
      [
        box.try(['list']).stderr,
        box.json('list').length,
        readdirSync(box.store).filter((name) => name !== 'local').length,
      ],
      ['', 151, 151],
    );
  });

  it("opens the original CLI's store whole, through TIPS_DIR or as ./tips", function () {
    const original = shared(this, 'corpus/original-store/tips');
    const named = sandbox({ env: { TIPS_DIR: 'elsewhere' } });
    const found = sandbox();
    cpSync(original, join(named.root, 'elsewhere'), { recursive: true });
    cpSync(original, join(found.root, 'tips'), { recursive: true });
    for (const box of [named, found]) {
      const { stdout, stderr } = box.try(['list', '--json']);
      assert.deepEqual([JSON.parse(stdout).map(({ status }) => status), stderr], [Array(6).fill('active'), '']);
    }
  });
});
