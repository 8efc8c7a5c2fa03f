// The editor fetches the real embedding model, from a mirror on loopback.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { downloadLocalModel, localEmbedder } from '../../src/core/models/local';
import { DOWNLOADS } from '../support/editorInstall';
import { sandbox } from '../support/project';
import { openWindow, screenshotFailures } from '../support/workbench';

const FOLDER = join(DOWNLOADS, 'model');

describe('search by meaning, in the editor', () => {
  let editor, ui, mirror;
  const asked = [];

  before(async () => {
    if (!localEmbedder(FOLDER)) await downloadLocalModel(FOLDER, { env: process.env });
    mirror = createServer(({ url }, response) => {
      asked.push(url);
      createReadStream(join(FOLDER, url.split('/resolve/main/')[1])).pipe(response);
    });
    await once(mirror.listen(0, '127.0.0.1'), 'listening');
    const box = sandbox();
    box.putTip({ id: 'disk', content: 'Prune old container images when the disk is full.' });
    box.putTip({ id: 'fonts', content: 'The invoice template needs its fonts embedded.' });
    ({ editor, ui } = await openWindow(box, { env: { HF_ENDPOINT: `http://127.0.0.1:${mirror.address().port}` } }));
  });
  screenshotFailures(() => ui);
  after(async () => {
    mirror?.close();
    await editor?.close();
  });

  it('downloads the model once that is agreed to, and then finds a tip that shares no word', async () => {
    await ui.run('Trajectory Tips: Set Up Search by Meaning');
    await ui.rows.filter({ hasText: 'Download' }).waitFor();
    assert.deepEqual(asked, []);
    await ui.rows.filter({ hasText: 'Download' }).click();
    await editor.page.locator('.statusbar-item', { hasText: 'by words and meaning' }).waitFor({ timeout: 120_000 });
    await ui.run('Trajectory Tips: Copy Injection Block');
    await ui.title('describe the task').waitFor();
    await ui.input.fill('docker has run out of storage space');
    await ui.rows.filter({ hasText: /Prune old container images.*close in meaning/ }).waitFor();
  });
});
