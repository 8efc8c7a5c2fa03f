// The rarer commands, and the editor's forms of the terminal's flags.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readSettings, writeSettings } from '../../../src/core/project/settings';
import { eventually, sandbox } from '../../support/project';
import { story, wrongFlag } from '../../support/story';
import { openWindow, screenshotFailures } from '../../support/workbench';

const EVENTS = [
  { id: 1, action: 'run', args: { command: 'helm list --wide' } },
  {
    id: 2,
    observation: 'run',
    cause: 1,
    content: 'Error: unknown flag: --wide',
    extras: { metadata: { exit_code: 1 } },
  },
  { id: 3, action: 'run', args: { command: 'helm list' } },
  { id: 4, observation: 'run', cause: 3, content: 'NAME', extras: { metadata: { exit_code: 0 } } },
];

describe('the rarer commands, in the editor', () => {
  let box, editor, page, ui;
  const tipWith = (text) => box.json('list').find(({ content }) => content.includes(text));

  before(async () => {
    box = sandbox();
    box.put('.vscode/settings.json', '{ "trajectoryTips.learnInBackground": false }');
    box.put('transcripts/one.jsonl', story(...wrongFlag()));
    box.putTip({
      id: 'queue',
      priority: 'critical',
      content: 'Restart the queue before a deploy.',
      created: '2024-03-01',
    });
    box.putTip({ id: 'cache', content: 'Warm the cache after a restore.', created: '2025-06-01' });
    for (const event of EVENTS)
      box.put(`run/events/${event.id}.json`, JSON.stringify({ source: 'agent', ...event }, null, 2));
    writeSettings(box.project(), { learnInBackground: false });
    ({ editor, page, ui } = await openWindow(box));
  });
  screenshotFailures(() => ui);
  after(() => editor?.close());

  it('acts on the tip that was typed, however soon Enter follows', async () => {
    await ui.run('Trajectory Tips: Tip Helped');
    await ui.rows.first().filter({ hasText: 'Restart the queue' }).waitFor();
    await Promise.all([page.keyboard.insertText('warm the cache'), page.keyboard.press('Enter')]);
    await eventually(() => box.json('list').some(({ effectiveness }) => effectiveness.success_count));
    assert.equal(tipWith('Warm the cache').effectiveness.success_count, 1);
  });

  it('filters by date', async () => {
    await ui.run('Trajectory Tips: Filter Tips');
    await ui.title('Filter Tips').waitFor();
    await ui.type('since:2025-01-01');
    await ui.tip(/Restart the queue/).waitFor({ state: 'hidden' });
    await ui.tip(/Warm the cache/).waitFor();
    await ui.run('Trajectory Tips: Clear Filter');
  });

  it('previews a scan, and saves only when told to', async () => {
    await ui.run('Preview Learning from Sessions');
    await ui.rows.filter({ hasText: 'has no `--timing` flag' }).waitFor();
    assert.equal(tipWith('--timing'), undefined);
    await ui.rows.filter({ hasText: 'Save 1 change' }).click();
    await ui.tip(/--timing/).waitFor();
    await ui.clearNotifications();
  });

  it('checks a command without running it', async () => {
    await ui.run('Check a Command');
    await ui.title('Check a Command').waitFor();
    await ui.type('touch ran && dbmate status --timing');
    await ui.title('1 with a warning').waitFor();
    await page.keyboard.press('Escape');
    assert.ok(!existsSync(join(box.root, 'ran')));
  });

  it('turns a guard off', async () => {
    box.tips('guard', tipWith('--timing').id);
    await ui.menu(ui.tip(/--timing.*guard/), 'Turn Guard Off');
    await eventually(() => !tipWith('--timing').guard);
  });

  it('takes exported tips out of a rule file', async () => {
    const path = box.put('AGENTS.md', '# Ours\n');
    box.tips('export', 'agents');
    await ui.run('Remove Exported Tips');
    await ui.rows.filter({ hasText: 'AGENTS.md' }).click();
    await eventually(() => readFileSync(path, 'utf8') === '# Ours\n');
  });

  it('turns experiments on', async () => {
    await ui.run('Turn Experiments On or Off');
    await page.getByRole('button', { name: 'Turn Experiments On' }).click();
    await eventually(() => readSettings(box.project()).experiments);
  });

  it('marks a fault in a tip file before it is saved', async () => {
    await ui.tip(/Restart the queue/).click();
    await page.locator('.view-line', { hasText: 'priority' }).click();
    await page.keyboard.press('End');
    await page.keyboard.type('ly');
    await page.locator('.squiggly-warning').waitFor();
    await ui.screenshot('fault as typed');
    await ui.run('File: Revert File');
    await page.locator('.squiggly-warning').waitFor({ state: 'hidden' });
  });

  it("learns from a folder of OpenHands' events, and opens the event that failed", async () => {
    await ui.run('View: Show Explorer');
    await ui.menu(ui.file('run'), 'Extract Tips');
    await ui.answer('Read 1 session (OpenHands): 2 calls, 1 failed', 'Show Tips');
    await ui.menu(ui.tip(/--wide/), 'Go to Evidence');
    await ui.tab('1.json').waitFor();
    await ui.session(/OpenHands/).click();
    await ui.webview().getByRole('heading', { name: 'Failures and their fixes' }).waitFor();
    await ui.screenshot('events');
  });
});
