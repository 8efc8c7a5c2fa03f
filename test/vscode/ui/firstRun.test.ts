// A newcomer's first minutes. The steps share one window, and build on each other.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readSettings } from '../../../src/core/project/settings';
import { startEditor } from '../../support/editor';
import { agentSession, choresDone } from '../../support/hooks';
import { eventually, sandbox } from '../../support/project';
import { edits, fails, passes, story, storyIn, wrongFlag } from '../../support/story';
import { screenshotFailures, workbench } from '../../support/workbench';

describe('the first five minutes', () => {
  let box, editor, page, ui;
  const step = (id) => page.locator(`.getting-started-step[data-step-id$="#${id}"]`);
  const ticked = (id) => step(id).locator('.codicon.complete').waitFor();
  const take = async (id, button) => {
    await ui.run('Trajectory Tips: Get Started');
    await step(id).locator('.step-title').click();
    await step(id).getByRole('button', { name: button }).click();
  };
  const offered = async (text) => {
    await page.keyboard.press('F1');
    await ui.input.fill(`>Trajectory Tips: ${text}`);
    await ui.rows.first().waitFor();
    await page.waitForTimeout(500);
    const labels = await ui.rows.locator('.label-name').allTextContents();
    await page.keyboard.press('Escape');
    return labels.filter((label) => label.startsWith(`Trajectory Tips: ${text}`));
  };

  before(async () => {
    box = sandbox();
    box.claudeSession('one.jsonl', storyIn({ cwd: box.root }, ...wrongFlag()));
    box.put('bad.jsonl', story(edits('api.proto'), fails('go build ./...', 'api.go:3:1: error: undefined: Order')));
    box.put('good.jsonl', story(edits('api.proto'), passes('buf generate'), passes('go build ./...')));
    editor = await startEditor({ home: box.home, env: { TIPS_HOME: box.env.TIPS_HOME } });
    ({ page } = editor);
    ui = workbench(page);
    page.setDefaultTimeout(15_000);
    await editor.open({ folder: box.root });
    await ui.notification('Learn from them?').waitFor({ timeout: 90_000 });
    await ui.clearNotifications();
  });
  screenshotFailures(() => ui);
  after(() => editor?.close());

  it('offers only a few commands at first', async () => {
    const labels = (await offered('')).filter((label) => !label.includes('Focus on'));
    assert.ok(labels.includes('Trajectory Tips: Get Started') && labels.length <= 10, labels.join('\n'));
  });

  it('walks from the first session to the first delivered tip', async () => {
    // A narrow walkthrough leaves out its pages.
    await page.keyboard.press('Control+B');
    await ui.run('Trajectory Tips: Get Started');
    await ui.webview().getByText('A mistake and its fix make a tip').waitFor();
    await ui.tab(/Welcome|Trajectory Tips/).waitFor();
    await ui.screenshot('walkthrough');
    await take('sample', 'Try a Sample Transcript');
    await ui.notification('gave 3 tips').waitFor();
    await take('learn', "Learn from This Project's Sessions");
    await ticked('sample');
    assert.equal(await step('learn').locator('.codicon.complete').count(), 0);
    await ui.answer('Learn from them?', 'Learn');
    await ticked('learn');
    await ui.run('Trajectory Tips: Close Sample');

    await take('copy', 'Copy Injection Block');
    await ui.title('Copy Injection Block').waitFor();
    await ui.type('dbmate status');
    await eventually(async () => (await ui.clipboard()).includes('--timing'));
    await ticked('copy');

    await take('connect', 'Connect Agent');
    await ui.rows.filter({ hasText: 'Claude Code' }).click();
    await ui.answer('Add these hooks', 'Connect');
    await ticked('connect');
    assert.equal(await step('deliver').locator('.codicon.complete').count(), 0);
    const session = agentSession(box);
    assert.match(session.start() + session.prompt('run dbmate status'), /--timing/);
    await ticked('deliver');
    await choresDone(box);
    await ui.clearNotifications();
  });

  it('puts tips on the PATH, in the editor and outside it, and takes it off again', async () => {
    await take('terminal', "Install 'tips' Command in PATH");
    await ticked('terminal');
    const link = join(box.home, '.local/bin/tips');
    const env = { HOME: box.home, TIPS_HOME: box.env.TIPS_HOME, PATH: '/nowhere' };
    assert.match(execFileSync(link, ['list'], { cwd: box.root, env, encoding: 'utf8' }), /--timing/);
    await ui.answer('now works', 'Open Terminal');
    await page.locator('.terminal-command-decoration').first().waitFor();
    await page.keyboard.type('tips list > listed.txt\n');
    const listed = join(box.root, 'listed.txt');
    await eventually(() => existsSync(listed) && readFileSync(listed, 'utf8').includes('--timing'));
    await ui.run('Terminal: Kill All Terminals');
    await ui.run("Trajectory Tips: Remove 'tips' Command from PATH");
    await eventually(() => !existsSync(link));
  });

  it('offers a command once it has something to act on', async () => {
    assert.deepEqual(await offered('Approve'), []);
    box.putTip({ id: 'waiting', content: 'Restart the queue before a deploy.', status: 'held' });
    await eventually(async () => (await offered('Approve')).length);
  });

  it('completes the fields and values of a tip file', async () => {
    const path = box.put('.tips/typed.yaml', 'id: typed\ncontent: Warm the dbmate cache.\ndomain: caches\n');
    await ui.showTips();
    await ui.tip(/Warm the dbmate cache/).click();
    await ui.tab('typed.yaml').waitFor();
    await page.locator('.view-line', { hasText: 'domain' }).click();
    await page.keyboard.press('Control+End');
    for (const [typed, label] of [
      ['prio', 'priority'],
      ['cr', 'critical'],
    ]) {
      await page.keyboard.type(typed);
      await page.keyboard.press('Control+Space');
      await page.locator('.suggest-widget.visible .monaco-list-row.focused', { hasText: label }).waitFor();
      await ui.screenshot('completion');
      await page.keyboard.press('Enter');
    }
    await page.keyboard.press('Control+S');
    await eventually(() => readFileSync(path, 'utf8').endsWith('priority: critical'));
  });

  it('copies a block from one domain, by keyboard', async () => {
    await page.keyboard.press('Control+Alt+J');
    await ui.title('Copy Injection Block').waitFor();
    await page.keyboard.type('dbmate status cache');
    await ui.title('2 tips').waitFor();
    const focused = () => page.evaluate(() => document.activeElement.getAttribute('aria-label'));
    for (let i = 0; i < 6 && (await focused()) !== 'Only One Category or Domain'; i++)
      await page.keyboard.press('Shift+Tab');
    await page.keyboard.press('Enter');
    await ui.title('Only One Category or Domain').waitFor();
    await ui.type('caches');
    await ui.title('Copy Injection Block (caches): 1 tip').waitFor();
    await ui.screenshot('block filter');
    await page.keyboard.press('Enter');
    await eventually(async () => (await ui.clipboard()).includes('Warm the dbmate cache'));
    assert.doesNotMatch(await ui.clipboard(), /--timing/);
  });

  it("names the tree's rows for a screen reader, and reaches a tip's actions by keyboard", async () => {
    await ui.tip('Held for review, 1 tip').waitFor();
    await ui.run('Focus on Tips View');
    await ui.pane('Tips').locator('.monaco-list:focus').waitFor();
    // The view can still put the focus on its first row a moment later.
    await page.waitForTimeout(1000);
    for (const [key, row] of [
      ['Home', 'Held for review'],
      ['ArrowDown', 'Restart the queue'],
    ]) {
      await page.keyboard.press(key);
      await ui.pane('Tips').locator('.monaco-list-row.focused', { hasText: row }).waitFor();
    }
    await page.keyboard.press('Shift+F10');
    await page.getByRole('menuitem', { name: 'Approve Held Tip' }).waitFor();
    await page.keyboard.press('Escape');
  });

  it("keeps the rarer commands in the view's menu, by subject", async () => {
    await ui.pane('Tips').hover();
    await ui.pane('Tips').getByRole('button', { name: 'More Actions' }).click();
    await page.getByRole('menuitem', { name: 'Team' }).hover();
    await page.getByRole('menuitem', { name: 'Set Up Git Merge Driver' }).waitFor();
    await ui.screenshot('menu');
    for (let i = 0; i < 2; i++) await page.keyboard.press('Escape');
  });

  it('previews a contrast, and saves it in the domain given', async () => {
    await ui.run('View: Show Explorer');
    await ui.file('bad.jsonl').click();
    await ui.file('good.jsonl').click({ modifiers: ['Control'] });
    await ui.menu(ui.file('good.jsonl'), 'Preview Contrast…');
    await ui.title('Preview Contrast').waitFor();
    await ui.type('protos');
    await ui.rows.filter({ hasText: 'buf generate' }).waitFor();
    assert.deepEqual(box.json('list', '--domain', 'protos'), []);
    await ui.rows.filter({ hasText: 'Save 1 change' }).click();
    await eventually(() => box.json('list', '--domain', 'protos').length === 1);
  });

  it('passes the setting for topic notes on to the terminal', async () => {
    box.put('.vscode/settings.json', '{ "trajectoryTips.compactEvery": 7 }');
    await eventually(() => readSettings(box.project()).compactEvery === 7);
  });
});
