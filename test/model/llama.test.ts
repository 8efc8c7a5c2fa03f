// A model this small proves the plumbing, and says nothing of the quality of tips.
import assert from 'node:assert/strict';
import * as z from 'zod/mini';
import { openAiChat } from '../../src/core/models/openAiChat';
import { askFor } from '../../src/core/models/structured';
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

  it('keeps to a schema that it is given', async () => {
    const chat = openAiChat({ provider: 'compatible', title: 'llama.cpp', url: `${origin}/v1`, model: 'small' });
    const shape = z.object({ capital: z.enum(['Paris', 'Rome']) });
    const { capital } = await askFor(chat, { instructions: 'Name the capital.', material: 'France', shape });
    assert.match(capital, /^(?:Paris|Rome)$/);
  });

  it('reads a session end to end, and no tip of its is active unless the session bears it out', async () => {
    const box = sandbox();
    box.tips('model', 'use', 'compatible', '--url', `${origin}/v1`, '--name', 'small');
    const path = box.put(
      'a.jsonl',
      story(fails('make test', 'Error: the fixtures are stale'), passes('make fixtures'), passes('make test')),
    );
    const { status, stdout, stderr } = await box.start(['extract', path, '--json']).done;
    // It can ramble until it is cut off, and whether it does varies with the processor.
    assert.ok(status === 0 || /cut off|did not answer/.test(stderr), stderr);
    const { model, created } = JSON.parse(stdout);
    console.log(
      `      ${model.tokens} tokens; ${created.map(({ status, content }) => `${status}: ${content.slice(0, 80)}`).join(' | ') || 'no tip'}`,
    );
    assert.deepEqual([model.sessions, model.left], [1 - status, status]);
    for (const tip of box.json('list', '--status', 'active'))
      assert.ok(tip.evidence.length > 0 && tip.evidence.every(({ step }) => step <= 4));
  });
});
