import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { VSIX } from '../../support/editor';
import { ROOT, tempFolder } from '../../support/folders';
import { eventually, sandbox } from '../../support/project';
import { proposal, proposing, startProvider } from '../../support/provider';
import { edits, fails, passes, story } from '../../support/story';
import { openWindow, screenshotFailures } from '../../support/workbench';

const session = (step) =>
  story(fails('make test', `Error: the ${step} are stale`), passes(`make ${step}`), passes('make test'));
const tipFor = (step) => ({ cites: [3], content: `Run \`make ${step}\` first.` });

describe('models and upkeep, in the editor', () => {
  let box, editor, page, ui, provider, script;
  const extract = async (name) => {
    await ui.clearNotifications();
    await ui.run('View: Show Explorer');
    await ui.menu(ui.file(name), 'Extract Tips');
  };

  before(async () => {
    provider = await startProvider((request) =>
      request.body.input ? { status: 404, body: {} } : proposing(tipFor('locales'))(request),
    );
    box = sandbox();
    for (const step of ['fixtures', 'icons', 'locales', 'stubs']) box.put(`${step}.jsonl`, session(step));
    box.put('bad.jsonl', story(edits('api.proto'), fails('go build ./...', 'api.go:3:1: error: undefined: Order')));
    box.put('good.jsonl', story(edits('api.proto'), passes('buf generate'), passes('go build ./...')));
    script = join(box.home, 'reply.json');
    const model = join(tempFolder(), 'model.vsix');
    const pack = ['package', '--no-dependencies', '--allow-missing-repository', '--skip-license', '-o', model];
    execFileSync(join(ROOT, 'node_modules/.bin/vsce'), pack, {
      cwd: join(ROOT, 'test/fixtures/language-model'),
      stdio: 'ignore',
    });
    const env = { SCRIPTED_REPLY: script, ...provider.env };
    ({ editor, page, ui } = await openWindow(box, { install: [VSIX, model], env }));
  });
  screenshotFailures(() => ui);
  after(async () => {
    provider?.close();
    await editor?.close();
  });

  it('sends nothing just because a key is in the environment', async () => {
    await extract('fixtures.jsonl');
    await ui.notification('No failure showed a cause').waitFor();
    assert.equal(provider.requests.length, 0);
  });

  it("learns through the editor's own language model, and reports its failure", async () => {
    await ui.answer('No failure showed a cause', 'Set Up Model');
    await ui.rows.filter({ hasText: "One of the editor's models" }).click();
    await ui.rows.filter({ hasText: 'Scripted One' }).click();
    await ui.notification('The model is set up').waitFor();
    writeFileSync(script, JSON.stringify({ tips: [proposal(tipFor('fixtures'))] }));
    await extract('fixtures.jsonl');
    await ui.answer(/1 new tip.*went to Scripted One in the editor/, 'Show Tips');
    await ui.tip(/make fixtures/).waitFor();
    writeFileSync(script, '');
    await extract('icons.jsonl');
    await ui.notification(/model failed: the quota is used up.*1 session left/).waitFor();
  });

  it('keeps a key in secret storage, and in no file of ours', async () => {
    await ui.run('Trajectory Tips: Set Up Model');
    await ui.rows.filter({ hasText: 'Another server' }).click();
    for (const [prompt, text] of [
      ['address', provider.url],
      ['Its key', 'private-key'],
      ['The model', 'small'],
    ]) {
      await page.locator('.quick-input-message', { hasText: prompt }).waitFor();
      await ui.type(text);
    }
    await ui.notification('The model is set up').waitFor();
    await extract('locales.jsonl');
    await ui.notification(/1 new tip.*small at 127/).waitFor();
    assert.equal(provider.requests.at(-1).headers.authorization, 'Bearer private-key');
    assert.doesNotMatch(readFileSync(join(box.env.TIPS_HOME, 'settings.json'), 'utf8'), /private-key/);
    await ui.run('Trajectory Tips: Show Model Usage');
    await ui.notification(/Sent today: [\d,]+ tokens. Background: off/).waitFor();
  });

  it('uses no model while the setting is off, and keeps the set-up', async () => {
    box.put('.vscode/settings.json', '{ "trajectoryTips.useModels": false }');
    await eventually(async () => {
      await ui.run('Trajectory Tips: Show Model Usage');
      await ui.roomForToasts();
      return ui.notification('Model: none').isVisible();
    });
    const asked = provider.requests.length;
    await extract('icons.jsonl');
    await ui.notification('No failure showed a cause').waitFor();
    assert.deepEqual([provider.requests.length, box.json('model').model.includes('small')], [asked, true]);
    box.put('.vscode/settings.json', '{}');
    box.tips('model', 'use', 'none');
  });

  it('goes through the clipboard to any chat, and back', async () => {
    await ui.file('stubs.jsonl').click();
    await ui.tab('stubs.jsonl').waitFor();
    await ui.run('Trajectory Tips: Copy Extraction Prompt');
    await eventually(async () => (await ui.clipboard()).includes('CALL (succeeded): make stubs'));
    await page.evaluate(
      (text) => navigator.clipboard.writeText(text),
      JSON.stringify({ tips: [proposal(tipFor('stubs'))] }),
    );
    await ui.answer('Paste the prompt', 'Paste Extraction Reply');
    await eventually(() => box.tips('list').includes('make stubs'));
  });

  it('contrasts two selected files', async () => {
    await ui.clearNotifications();
    await ui.file('bad.jsonl').click();
    await ui.file('good.jsonl').click({ modifiers: ['Control'] });
    await ui.menu(ui.file('good.jsonl'), 'Contrast Sessions');
    await ui.answer('Run buf generate before go build', 'Show Tips');
    await ui.tip(/buf generate/).waitFor();
  });

  it('previews the tips of one section before it saves them', async () => {
    box.put(
      'notes.md',
      '# One\n\nLesson: always run `just alpha` after a pull.\n\n# Two\n\nLesson: always run `just omega` before a push.\n',
    );
    await ui.run('View: Show Explorer');
    await ui.file('notes.md').click();
    await ui.tab('notes.md').waitFor();
    await ui.run('Trajectory Tips: Preview Tips');
    await ui.rows.filter({ hasText: '# Two' }).click();
    await page.locator('.quick-input-message', { hasText: 'A domain' }).waitFor();
    await ui.type('notes');
    await ui.rows.filter({ hasText: 'just omega' }).waitFor();
    assert.deepEqual(box.json('list', '--domain', 'notes'), []);
    await ui.rows.filter({ hasText: 'Save 1 change' }).click();
    await eventually(() => box.json('list', '--domain', 'notes').length === 1);
  });

  it('seeds, finds a duplicate in the health report, merges it, and undoes that', async () => {
    await ui.run('Trajectory Tips: Add Starter Tips');
    await ui.rows.filter({ hasText: 'The starter tips' }).click();
    await eventually(() => box.files().includes('starter-lock-file.yaml'));
    for (const id of ['a', 'b']) box.putTip({ id, content: 'Vacuum the sqlite file.' });
    await ui.run('Trajectory Tips: Show Health');
    await ui.rows.filter({ hasText: 'Consolidate 1 duplicate' }).click();
    await ui.title('Consolidate Tips').waitFor();
    await ui.rows.filter({ hasText: 'Vacuum' }).waitFor();
    await ui.roomForToasts();
    await ui.input.press('Enter');
    await ui.notification('Merged 2 tips into 1').waitFor();
    assert.ok(!box.files().includes('b.yaml'));
    await ui.answer('Merged 2 tips into 1', 'Undo');
    await eventually(() => box.files().includes('b.yaml'));
  });

  it('merges tips that are less alike under a lower threshold', async () => {
    box.put('.tips/c.yaml', 'id: c\ncontent: Prune the walrus cache weekly.\n');
    box.put('.tips/d.yaml', 'id: d\ncontent: Prune the walrus cache when builds crawl.\n');
    const merge = ui.rows.filter({ hasText: 'walrus' });
    await ui.run('Trajectory Tips: Consolidate Tips');
    await ui.rows.filter({ hasText: 'Vacuum' }).waitFor();
    assert.equal(await merge.count(), 0);
    await page.keyboard.press('Escape');
    box.put('.vscode/settings.json', '{ "trajectoryTips.consolidateThreshold": 0.4 }');
    await editor.open({ folder: box.root });
    await ui.showTips();
    await ui.run('Trajectory Tips: Consolidate Tips');
    await merge.waitFor();
    await page.keyboard.press('Escape');
  });
});
