import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { sandbox } from '../support/project';
import { chatReply, embeddingBy, startProvider } from '../support/provider';
import { fails, story } from '../support/story';

const ids = ({ results }) => results.map(({ id }) => id);

describe('tips query and inject', () => {
  it('carries a lesson to another task with the same subtask', () => {
    const box = sandbox();
    box.tips(
      'extract',
      box.put(
        'a.jsonl',
        story(
          fails(
            'git add plans/a.md',
            'The following paths are ignored by one of your .gitignore files:\nplans\nhint: x',
          ),
        ),
      ),
    );
    assert.match(
      box.json('query', 'restyle the login page and push it', '--explain').results[0].why,
      /subtask "commit and push"/,
    );
    assert.deepEqual(ids(box.json('query', 'restyle the login page')), []);
  });

  it('gives each part of a task its tip', () => {
    const box = sandbox();
    for (const n of [1, 2, 3])
      box.putTip({
        id: `helm${n}`,
        content: `A stuck helm rollback of a pending chart needs step ${'abc'[n - 1].repeat(4)}.`,
      });
    box.putTip({ id: 'redis', content: 'Flush redis with SCAN.' });
    assert.deepEqual(
      ids(box.json('query', 'do a helm rollback of the stuck pending chart, then flush redis', '--top', '2')),
      ['helm1', 'redis'],
    );
  });

  it('leaves near-duplicates out of the block, and falls back to lines under a small budget', () => {
    const box = sandbox();
    const steps = ['A step that takes a good many words to tell, '.repeat(4)];
    box.putTip({ id: 'a', content: 'Vacuum the sqlite file after a bulk delete.', trigger: 'x '.repeat(60) });
    box.putTip({ id: 'b', content: 'After a bulk delete, vacuum the sqlite file.', steps });
    box.putTip({ id: 'c', content: 'A sqlite vacuum needs twice the disk.', trigger: 'y '.repeat(60) });
    assert.deepEqual(box.tips('inject', 'sqlite vacuum').match(/\([abc]\)/g), ['(a)', '(c)']);
    assert.match(
      box.tips('inject', 'sqlite vacuum', '--max-tokens', '60'),
      /For this task:\n- Vacuum .*\(a\)\n- A sqlite .*\(c\)\n$/,
    );
    assert.match(box.try(['inject', 'sqlite vacuum', '--explain']).stderr, /^a: matches sqlite, vacuum$/m);
  });

  it('leaves out a tip once a file or script that it cites has gone, but not for one that was never here', () => {
    const box = sandbox();
    box.put('scripts/warm.sh', '');
    box.put('package.json', '{"scripts": {"warm": "x"}}');
    box.putTip({ id: 'file', content: 'Run scripts/warm.sh for the varnish cache.' });
    box.putTip({ id: 'script', content: 'For varnish, use `npm run warm`.' });
    box.putTip({ id: 'foreign', content: 'Varnish reads etc/default.vcl.' });
    assert.equal(ids(box.json('query', 'varnish')).length, 3);
    rmSync(join(box.root, 'scripts'), { recursive: true });
    box.put('package.json', '{}');
    assert.deepEqual(ids(box.json('query', 'varnish')), ['foreign']);
    assert.deepEqual(
      box.json('health').outdated.map(({ gone }) => gone),
      ['scripts/warm.sh', 'the script warm in package.json'],
    );
  });

  describe('with a provider', () => {
    let provider, box;
    const query = async (text) => {
      const { stdout, stderr } = await box.start(['query', text, '--json']).done;
      return { ...JSON.parse(stdout), stderr };
    };
    beforeEach(async () => {
      provider = await startProvider(embeddingBy(/bisect|regress/, /sqlite/));
      box = sandbox({ env: provider.env });
      box.putTip({ id: 'bisect', content: 'Let git bisect run find the commit.' });
      box.putTip({ id: 'sqlite', content: 'Vacuum the sqlite file.' });
    });
    afterEach(() => provider.close());

    it('finds by meaning once the store is indexed, and embeds only the tip that was edited', async () => {
      assert.match((await query('something regressed')).stderr, /no vectors .* reindex/);
      assert.equal(provider.requests.length, 0);
      await box.start(['reindex']).done;
      const found = await query('something regressed');
      assert.deepEqual([found.method, ids(found)], ['semantic', ['bisect']]);
      box.putTip({ id: 'sqlite', content: 'Analyze the sqlite file.' });
      provider.requests.length = 0;
      await query('baking');
      assert.deepEqual(
        provider.requests.map(({ body }) => body.input.length),
        [1, 1],
      );
    });

    it("takes a model's order for a tie, and keeps its own when the model fails or is slow", async () => {
      box.putTip({ id: 'twin', content: 'Backup the sqlite file.' });
      for (const [reply, order, note] of [
        [chatReply({ order: [2, 9, 2] }), ['twin', 'sqlite'], /^(?![^]*first ranking)/],
        [chatReply('no idea'), ['sqlite', 'twin'], /first ranking stands/],
        [undefined, ['sqlite', 'twin'], /too slow/],
      ]) {
        provider.answer = () => reply;
        const found = await query('sqlite');
        assert.deepEqual(ids(found), order);
        assert.match(found.stderr, note);
      }
    });
  });
});
