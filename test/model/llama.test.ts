// A model this small proves the plumbing, and says nothing of the quality of tips.
import assert from 'node:assert/strict';
import { eventually, sandbox } from '../support/project';
import { startProvider } from '../support/provider';
import { serveSmallModel } from '../support/smallModel';
import { fails, passes, story } from '../support/story';

describe('a real model, served by llama.cpp', () => {
  let server, origin;
  before(async () => {
    const placeholder = await startProvider();
    ({ origin } = placeholder);
    placeholder.close();
    server = await serveSmallModel(new URL(origin).port);
    await eventually(
      () =>
        fetch(`${origin}/health`).then(
          ({ ok }) => ok,
          () => false,
        ),
      120_000,
    );
  });
  after(() => server?.kill('SIGKILL'));

  it('gives a reply that fits the schema, and no tip of its is active unless the session bears it out', async () => {
    const box = sandbox();
    box.tips('model', 'use', 'compatible', '--url', `${origin}/v1`, '--name', 'small');
    const path = box.put(
      'a.jsonl',
      story(fails('make test', 'Error: the fixtures are stale'), passes('make fixtures'), passes('make test')),
    );
    const { status, stdout, stderr } = await box.start(['extract', path, '--json']).done;
    assert.equal(status, 0, stderr);
    const { model, created } = JSON.parse(stdout);
    console.log(
      `      ${model.tokens} tokens; ${created.map(({ status, content }) => `${status}: ${content.slice(0, 80)}`).join(' | ') || 'no tip'}`,
    );
    assert.deepEqual([model.sessions, model.left, model.tokens > 200], [1, 0, true]);
    for (const tip of box.json('list', '--status', 'active'))
      assert.ok(tip.evidence.length > 0 && tip.evidence.every(({ step }) => step <= 4));
  });
});
