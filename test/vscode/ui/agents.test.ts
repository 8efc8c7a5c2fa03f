import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { put } from '../../support/folders';
import { importDays, mixedDays } from '../../support/habits';
import { agentSession, bash, choresDone } from '../../support/hooks';
import { eventually, sandbox } from '../../support/project';
import { openWindow, screenshotFailures } from '../../support/workbench';

describe('agents and looking ahead, in the editor', () => {
  let box, editor, page, ui;
  const settings = () => join(box.root, '.claude/settings.local.json');
  const status = (text) => page.locator('.statusbar-item', { hasText: text });

  before(async () => {
    box = sandbox();
    importDays(box, mixedDays(24));
    box.put('db/schema.sql', 'create table orders ();\n');
    box.put('plan.md', '# Plan\n\n1. Edit the page.\n2. Run `dbmate status --timing`.\n');
    box.putTip({ id: 'schema', content: '`db/schema.sql` is generated; change the migrations.' });
    ({ editor, page, ui } = await openWindow(box));
  });
  screenshotFailures(() => ui);
  after(() => editor?.close());

  it('connects from the status bar, after showing the change', async () => {
    await status('Tips: connect an agent').click();
    await ui.rows.filter({ hasText: 'Claude Code' }).click();
    await ui.tab('Connect Claude Code').waitFor();
    await page.locator('.monaco-diff-editor .view-line', { hasText: 'SessionStart' }).first().waitFor();
    await ui.screenshot('connect');
    assert.ok(!existsSync(settings()));
    await ui.answer('Add these hooks', 'Connect');
    await status('Tips: Claude Code').waitFor();
  });

  it("delivers with the editor's own runtime, and shows what arrived", async () => {
    assert.doesNotMatch(
      readFileSync(join(box.env.TIPS_HOME, 'bin/trajectory-tips-hook.sh'), 'utf8'),
      new RegExp(process.execPath),
    );
    const path = put(box.home, 'live.jsonl', '');
    const text = agentSession(box, 'claude-code', { transcript_path: path }).start();
    assert.match(text, /--timing/);
    put(
      box.home,
      'live.jsonl',
      `${JSON.stringify({ attachment: { type: 'hook_additional_context', content: [text] } })}\n`,
    );
    await choresDone(box);
    await ui.clearNotifications();
    await status('Tips: Claude Code').click();
    await ui.rows.filter({ hasText: /1 tip \(briefing, \d+ tokens\), seen in its transcript/ }).waitFor();
    await ui.screenshot('agent status');
    await page.keyboard.press('Escape');
  });

  it('tells the user of a session that loops', async () => {
    const session = agentSession(box);
    for (let i = 0; i < 3; i++) session.fails('make deploy', 'Error: quota used up');
    await ui.notification('make deploy has failed 3 times').waitFor();
  });

  it('makes a tip a guard', async () => {
    await ui.menu(ui.tip(/--timing/), 'Make Tip a Guard');
    await ui.tip(/--timing.*guard/).waitFor();
    assert.equal(
      agentSession(box).fire('PreToolUse', bash('dbmate status --timing')).hookSpecificOutput.permissionDecision,
      'deny',
    );
  });

  it("shows a file's tips in the status bar, and marks the steps of a plan", async () => {
    await ui.clearNotifications();
    await ui.run('View: Show Explorer');
    await ui.file('db').click();
    await ui.file('schema.sql').click();
    await status('1 tip for this file').waitFor();
    await ui.file('plan.md').click();
    await status('for this file').waitFor({ state: 'hidden' });
    await ui.run('Check Script or Plan');
    await ui.rows.filter({ hasText: /dbmate status --timing.*line 4/ }).waitFor();
    await page.locator('.squiggly-warning').waitFor();
    await ui.screenshot('check');
    await page.keyboard.press('Escape');
  });

  it('exports the ticked tips to a rule file', async () => {
    await ui.run('Export Tips to a Rule File');
    await ui.rows.filter({ hasText: 'AGENTS.md' }).click();
    await ui.rows.filter({ hasText: 'is generated' }).click();
    await page.getByRole('button', { name: 'OK' }).click();
    await ui.tab('AGENTS.md').waitFor();
    const text = readFileSync(join(box.root, 'AGENTS.md'), 'utf8');
    assert.deepEqual([/--timing/.test(text), /generated/.test(text)], [true, false]);
  });

  it('replays the history', async () => {
    await ui.run('Trajectory Tips: Replay History');
    await ui.webview().getByRole('cell', { name: 'briefing alone' }).waitFor();
    await ui.screenshot('replay');
    await ui.run('View: Close All Editors');
  });

  it('disconnects', async () => {
    await ui.run('Trajectory Tips: Disconnect Agent');
    await ui.title('Disconnect Agent').waitFor();
    await ui.rows.filter({ hasText: 'Claude Code' }).click();
    await eventually(() => !existsSync(settings()));
    await status('Tips: connect an agent').waitFor();
  });
});
