import assert from 'node:assert/strict';
import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { putAll, threeChanges, threeViews } from '../../support/histories';
import { eventually, sandbox } from '../../support/project';
import { says, story, wrongFlag } from '../../support/story';
import { openWindow, screenshotFailures } from '../../support/workbench';

describe('topics, in the editor', () => {
  let box, editor, ui;
  const topic = (name) => ui.pane('Topics').getByRole('treeitem', { name });

  before(async () => {
    box = sandbox();
    box.tips('compact', '--every', '0');
    box.tips('import', ...putAll(box, [story(...wrongFlag()), ...threeViews(), ...threeChanges()]));
    ({ editor, ui } = await openWindow(box));
  });
  screenshotFailures(() => ui);
  after(() => editor?.close());

  it('writes the notes when the view is opened, and lists each period', async () => {
    await ui.pane('Sessions').locator('.pane-header').click();
    await ui.pane('Topics').locator('.pane-header').click();
    await topic(/^Run tests, 3 changes/).waitFor();
    await topic(/just test.*current/).waitFor();
    await topic(/ npm test.*superseded/).waitFor();
    await topic(/^Main risk, 2 changes/).waitFor();
  });

  it('shows a timeline, whose links open the evidence', async () => {
    await topic(/^Run tests/).click();
    const periods = ui.webview().locator('ol li');
    await periods.last().waitFor();
    assert.deepEqual(await periods.locator('.position code').allTextContents(), [
      'npm test',
      'pnpm test',
      'make test',
      'just test',
    ]);
    await ui.screenshot('topics timeline');
    await periods.first().locator('.cause a').click();
    await ui.tab('s7.jsonl').waitFor();
  });

  it('puts the note before the tips in a search, with what a person has added', async () => {
    appendFileSync(join(box.store, 'local/notes/main-risk.md'), '\nHiring starts in <b>May</b>.\n');
    await ui.run('Search Tips');
    await ui.title('Search Tips').waitFor();
    await ui.input.fill('biggest risk');
    await ui.rows.first().filter({ hasText: 'Topic note · 2 changes' }).waitFor();
    await ui.screenshot('topics search');
    await ui.input.press('Enter');
    await ui.webview().getByText('Hiring starts in <b>May</b>.').waitFor();
    await ui.screenshot('topics views');
  });

  it('copies a block that leads with the current position', async () => {
    await ui.run('Copy Injection Block');
    await ui.title('Copy Injection Block').waitFor();
    await ui.input.fill('run the tests');
    await ui.rows.first().filter({ hasText: 'topic note' }).waitFor();
    await ui.input.press('Enter');
    const block = await eventually(ui.clipboard);
    assert.match(block, /^## .*\n\nTopic notes:\n- Run the tests with `just test`/);
    assert.doesNotMatch(block, /with `p?npm test`/);
  });

  it('updates the notes on demand, and shares one', async () => {
    box.tips('import', ...putAll(box, [story(says("The project's main risk is now funding."))], 'new'));
    await ui.run('Update Topic Notes');
    await topic(/^Funding.*current/).waitFor();
    await ui.menu(topic(/^Main risk/), 'Share Topic Note');
    await ui.notification('to give this note to your team').waitFor();
    assert.ok(existsSync(join(box.store, 'notes/main-risk.md')));
  });
});
