// Left free, a model this small fills a list until it is cut off. Its verdicts are not looked at.
import assert from 'node:assert/strict';
import { importDays, mixedDays } from '../support/habits';
import { eventually, sandbox } from '../support/project';
import { startProvider } from '../support/provider';
import { serveSmallModel } from '../support/smallModel';

describe('tips train, with a real model', () => {
  it('gets a reply that it can use for each kind of question', async () => {
    const { origin, close } = await startProvider();
    close();
    const server = await serveSmallModel(new URL(origin).port);
    try {
      const box = sandbox();
      importDays(box, mixedDays(24));
      box.tips('model', 'use', 'compatible', '--url', `${origin}/v1`, '--name', 'small');
      await eventually(async () => (await fetch(`${origin}/health`).catch(() => undefined))?.ok, 120_000);
      const { status, stdout, stderr } = await box.start(['train', '--calls', '5']).done;
      assert.equal(status, 0, stderr);
      assert.match(stdout, /labelled [1-9]\d* matches\. The evolved prompt was .* tokens\.$/m);
    } finally {
      server.kill('SIGKILL');
    }
  });
});
