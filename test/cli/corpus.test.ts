import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { shared, unpack } from '../support/folders';
import { sandbox } from '../support/project';

describe('the shared corpus', () => {
  function learnt(test, name, ...flags) {
    const box = sandbox();
    box.tips('extract', shared(test, `corpus/plain/${name}`), ...flags);
    return box.json('list');
  }

  it('gives one tip from the shell log, about the step that did not fail', function () {
    const [tip, ...others] = learnt(this, 'agent-output.log');
    assert.match(tip.content, /exec format error.*docker buildx build --platform linux\/amd64/);
    assert.match(tip.negative_example, /^`docker build /);
    assert.deepEqual([tip.category, tip.status, others], ['recovery', 'active', []]);
  });

  it('gives two tips from the write-up, and none from its quiet section', function () {
    const tips = learnt(this, 'agent-session.md');
    const text = (category) => tips.find((tip) => tip.category === category).content;
    assert.match(text('recovery'), /address already in use.*KillMode=control-group/);
    assert.match(text('strategy'), /systemctl daemon-reload/);
    assert.doesNotMatch(JSON.stringify(tips.map(({ content, steps }) => [content, steps])), /delay/);
    assert.deepEqual([tips.length, learnt(this, 'agent-session.md', '--section', 'Copy changes')], [2, []]);
  });

  it('gives one held tip from the CI log', function () {
    const [tip, ...others] = learnt(this, 'build.log');
    assert.match(tip.content, /`npm ci` fails with .*not in sync/);
    assert.deepEqual([tip.status, tip.steps, others], ['held', ['Run `npm install`'], []]);
  });

  for (const [history, lesson] of [
    ['context-evaluator', /`rtk` has no `bun` subcommand/],
    ['code-insights', /`gh pr diff` has no `--stat` flag/],
  ]) {
    it(`learns the best-known lesson of ${history}, and leads every block with it`, function () {
      const folder = unpack(this, `histories/${history}`);
      const box = sandbox();
      box.tips('import', join(folder, readdirSync(folder)[0], 'sessions'));
      assert.match(box.tips('inject', 'add dark mode'), lesson);
    });
  }
});
