import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sandbox } from '../support/project';
import { chatReply, proposing, startProvider } from '../support/provider';
import { edits, fails, passes, story } from '../support/story';

const used = (applied_count, success_count) => ({ effectiveness: { applied_count, success_count } });

describe('tips consolidate', () => {
  function withTwins(env = {}) {
    const box = sandbox({ env });
    box.putTip({
      id: 'a',
      content: 'Run `prisma generate` after changing the schema.',
      steps: ['One'],
      evidence: [{ id: 'e1', session: 's1' }],
      ...used(9, 9),
    });
    box.putTip({
      id: 'b',
      content: 'After changing the schema, always run `prisma generate`.',
      steps: ['Two'],
      priority: 'high',
      evidence: [{ id: 'e2', session: 's2' }],
      ...used(3, 1),
    });
    return box;
  }

  it('previews, merges with counts and evidence added up, and can be undone', () => {
    const box = withTwins();
    const brief = () =>
      box
        .json('list')
        .map(({ id, steps, priority, evidence, effectiveness }) => [
          id,
          steps,
          priority,
          evidence.length,
          effectiveness.applied_count,
          effectiveness.success_count,
        ]);
    const preview = JSON.parse(box.tips('consolidate', '--dry-run'));
    assert.deepEqual(
      [preview.merged, preview.archived, preview.clusters[0].merged_ids, box.files().length],
      [0, 0, ['a', 'b'], 2],
    );
    const { merged, archived } = JSON.parse(box.tips('consolidate'));
    assert.deepEqual(
      [merged, archived, box.files('.tips/.archive'), brief()],
      [1, 1, ['a.yaml', 'b.yaml'], [['a', ['One', 'Two'], 'high', 2, 12, 10]]],
    );
    box.tips('feedback', 'a', 'success');
    box.tips('consolidate', '--undo');
    assert.deepEqual(
      [brief(), box.files('.tips/.archive')],
      [
        [
          ['a', ['One'], 'medium', 1, 10, 10],
          ['b', ['Two'], 'high', 1, 3, 1],
        ],
        [],
      ],
    );
    assert.match(box.try(['consolidate', '--undo']).stderr, /no consolidation to undo/);
  });

  it('takes opposites for a conflict, and neighbours for different tips', () => {
    for (const [a, b, conflicts] of [
      ['Always squash commits before merging.', 'Never squash commits before merging.', 1],
      ['Use pnpm, not npm.', 'Use npm, not pnpm.', 1],
      ['Run the seeds before the migrations.', 'Run the seeds after the migrations.', 1],
      [
        'The `workmux send` command on this machine has no `-m` flag.',
        'The `workmux send` command on this machine has no `-P` flag.',
        0,
      ],
    ]) {
      const box = sandbox();
      box.putTip({ id: 'a', content: a });
      box.putTip({ id: 'b', content: b });
      const { merged, warnings } = JSON.parse(box.tips('consolidate'));
      assert.deepEqual([merged, warnings.length], [0, conflicts], a);
    }
  });

  it("takes a model's wording, unless it adds a command", async () => {
    for (const [content, taken] of [
      ['Whenever the schema changes, run `prisma generate`.', true],
      ['Run `prisma reset` when the schema changes.', false],
    ]) {
      const provider = await startProvider(({ url }) =>
        url.endsWith('/embeddings') ? { status: 404, body: {} } : chatReply({ content }),
      );
      const box = withTwins(provider.env);
      await box.start(['consolidate']).done;
      provider.close();
      assert.equal(box.json('list')[0].content === content, taken);
    }
  });
});

describe('tips contrast', () => {
  const runs = (box) => [
    box.put('bad.jsonl', story(edits('api.proto'), fails('go build ./...', 'api.go:3:1: error: undefined: Order'))),
    box.put('good.jsonl', story(edits('api.proto'), passes('buf generate'), passes('go build ./...'))),
  ];

  it('keeps what the better run did where the two part', () => {
    const box = sandbox();
    const [{ comparison, outcome, differences, tips, saved }] = box.json('contrast', ...runs(box), '--domain', 'api');
    assert.deepEqual(
      [comparison, outcome, differences.map(({ aspect, winner }) => [aspect, winner]), saved],
      ['bad vs good', 'B_better', [['build', 'B']], 1],
    );
    assert.match(tips[0].content, /^Run `buf generate` before `go build \.\/\.\.\.`/);
    assert.deepEqual([tips[0].domain, tips[0].source.trajectory_id], ['api', 'contrastive-bad-vs-good']);
  });

  it('finds nothing between equal runs, and needs two', () => {
    const box = sandbox();
    const [, good] = runs(box);
    assert.deepEqual(
      box.json('contrast', good, good).map(({ outcome, tips }) => [outcome, tips]),
      [['equivalent', []]],
    );
    assert.equal(box.try(['contrast', good]).status, 1);
  });

  it('asks a model too', async () => {
    const provider = await startProvider((request) =>
      request.body.input
        ? { status: 404, body: {} }
        : proposing({ cites: [3], content: 'Generated Go code is not committed, so a fresh checkout lacks it.' })(
            request,
          ),
    );
    const box = sandbox({ env: provider.env });
    const { stdout } = await box.start(['contrast', ...runs(box), '--json']).done;
    provider.close();
    assert.equal(JSON.parse(stdout)[0].saved, 2);
  });
});

describe('tips health, seed and reindex', () => {
  it('reports in the original shape, and what else needs a person', () => {
    const box = sandbox();
    box.putTip({ id: 'good', content: 'x'.repeat(70), ...used(5, 4) });
    box.putTip({ id: 'bad', content: 'Bad', ...used(4, 1) });
    box.putTip({ id: 'old', content: 'Old', created: '2020-01-01' });
    box.putTip({ id: 'risky', content: 'Run `sudo make`', created: new Date().toISOString() });
    const { total, withFeedback, noFeedback, proven, unreliable, stale, held } = box.json('health');
    assert.deepEqual(
      [total, withFeedback, noFeedback, proven],
      [4, 2, 2, [{ id: 'good', content: 'x'.repeat(60), rate: 80, applied: 5 }]],
    );
    assert.deepEqual(
      [unreliable, stale, held].map(([{ id }]) => id),
      ['bad', 'old', 'risky'],
    );
    assert.match(box.tips('health'), /Held: approve or dismiss them:\n {2}risky/);
  });

  it('offers starter tips to an empty store, adds them once, and not after a dismissal', () => {
    const box = sandbox();
    assert.match(box.try(['list']).stderr, /tips seed/);
    assert.equal(box.tips('seed', '--skip-embeddings'), 'Seeded 3 base tip(s)\n');
    assert.deepEqual(
      box.json('list').map(({ status }) => status),
      ['active', 'active', 'active'],
    );
    box.tips('dismiss', 'starter-lock-file');
    assert.deepEqual([box.tips('seed'), box.tips('reindex')], ['Seeded 0 base tip(s)\n', 'Reindexed 2 tip(s)\n']);
  });

  it('seeds from a folder under the same file names', () => {
    const box = sandbox();
    box.put('base/Docker tips.yaml', '# ours\nid: d1\ncontent: Prune weekly.\n');
    box.tips('seed', '--base-dir', 'base');
    assert.match(readFileSync(join(box.store, 'Docker tips.yaml'), 'utf8'), /^# ours\nid: d1/);
  });
});
