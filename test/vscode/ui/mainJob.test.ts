// The packaged extension, driven as a user drives it. The steps share one window, and build on each other.
import assert from 'node:assert/strict';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { eventually, sandbox } from '../../support/project';
import { edits, fails, passes, says, startSession, storyIn, wrongFlag } from '../../support/story';
import { openWindow, screenshotFailures } from '../../support/workbench';

describe('the main job, from the .vsix', () => {
  let box, editor, page, ui, live, transcript;

  before(async () => {
    box = sandbox();
    live = startSession({ cwd: box.root, prompt: 'Check the migrations <img src=x onerror=alert(1)>' });
    transcript = box.put('transcripts/live.jsonl', live.opening);
    box.put('.gitignore', 'transcripts/\n');
    box.put(
      'deploy-notes.md',
      '# Deploy\n\nLesson: after changing a chart, always run `helm dependency update` before installing.\n',
    );
    box.put('clean.log', '$ make release\nerror: the signing key has expired\n');
    ({ editor, page, ui } = await openWindow(box));
  });
  screenshotFailures(() => ui);
  after(() => editor?.close());

  it('welcomes a project with no tips, and keeps the sample apart from it', async () => {
    await ui.screenshot('welcome');
    await ui.pane('Tips').getByRole('button', { name: 'Try a Sample Transcript' }).click();
    await ui.tip(/make test fails/).waitFor();
    await ui.webview().getByText('Failures and their fixes').waitFor();
    await ui.screenshot('sample');
    await ui.answer('gave 3 tips', 'Close Sample');
    await ui.tip(/make test fails/).waitFor({ state: 'detached' });
    await ui.run('View: Close All Editors');
    assert.deepEqual(box.json('list'), []);
  });

  it('shows a tip when a transcript is appended to, and leaves git clean', async () => {
    const before = box.git('status', '--porcelain');
    appendFileSync(transcript, live.more(says('Let me check the status.'), ...wrongFlag()));
    await ui.tip(/dbmate status has no --timing flag.*untested/).waitFor();
    assert.equal(box.git('status', '--porcelain'), before);
  });

  it('extracts from a file on right-click', async () => {
    await ui.run('View: Show Explorer');
    await ui.menu(ui.file('deploy-notes.md'), 'Extract Tips');
    await ui.answer('1 new tip', 'Show Tips');
    await ui.tip(/helm dependency update/).waitFor();
    assert.equal(box.files().length, 1);
  });

  it('changes the badge with feedback', async () => {
    await ui.menu(ui.tip(/dbmate status/), 'Tip Helped');
    await ui.tip(/dbmate status.*promising/).waitFor();
    for (const times of [2, 3]) {
      await ui.tip(/dbmate status/).hover();
      await ui
        .tip(/dbmate status/)
        .getByRole('button', { name: 'Tip Helped' })
        .click();
      await eventually(() => box.json('list').some(({ effectiveness }) => effectiveness.success_count === times));
    }
    await ui.tip(/dbmate status.*proven/).waitFor();
  });

  it('copies the block for a task, without the tips that were unticked', async () => {
    await page.keyboard.press('Control+Alt+J');
    await ui.title('describe the task').waitFor();
    await ui.input.pressSequentially('run dbmate status, then helm install the chart');
    await ui.title(/2 tips, \d+ of 2,000 tokens/).waitFor();
    await ui.rows.filter({ hasText: 'helm' }).getByRole('checkbox').click();
    const title = await ui.title(/1 tip, \d+ of 2,000 tokens/).textContent();
    await ui.input.press('Enter');
    const block = await eventually(async () => (await ui.clipboard()).includes('Relevant Learnings') && ui.clipboard());
    assert.match(
      block,
      /\[PRIORITY: MEDIUM, proven\] Recovery Tip \(tip-\d{8}-[\da-f]{6}\):\n`dbmate status` has no `--timing` flag\./,
    );
    assert.doesNotMatch(block, /helm/);
    assert.equal(countTokens(block), Number(/(\d+) of/.exec(title)[1]));
  });

  it('goes to the evidence in the transcript', async () => {
    await ui.menu(ui.tip(/dbmate status/), 'Go to Evidence');
    await ui.tab('live.jsonl').waitFor();
    await page.locator('.statusbar', { hasText: 'Ln 3, Col 1' }).waitFor();
  });

  it('shows the whole tip on hover, as text', async () => {
    box.putTip({
      id: 'marked-up',
      content: 'Click [here](command:workbench.action.closeWindow) <b>now</b>',
      steps: ['Run `a && b`'],
    });
    await ui.tip(/Click/).hover();
    const hover = page.locator('.monaco-hover', { hasText: 'Run a && b' });
    await hover.waitFor();
    assert.match(await hover.textContent(), /\[here\]\(command:workbench\.action\.closeWindow\) <b>now<\/b>/);
    assert.equal(await hover.locator('a[data-href^="command"]').count(), 0);
  });

  it('dismisses a tip, and undoes that', async () => {
    await ui.menu(ui.tip(/Click/), 'Dismiss Tip');
    await ui.tip(/Click/).waitFor({ state: 'detached' });
    await ui.answer('Dismissed', 'Undo');
    await ui.menu(ui.tip(/Click/), 'Dismiss Tip');
    await ui.tip(/Click/).waitFor({ state: 'detached' });
  });

  it('holds risky advice until it is approved', async () => {
    appendFileSync(
      transcript,
      live.more(fails('bundle install', 'Permission denied @ dir_s_mkdir'), passes('sudo bundle install')),
    );
    await ui.menu(ui.tip(/bundle install.*held/), 'Approve Held Tip');
    await page
      .getByRole('dialog')
      .getByText(/escalates privileges/)
      .waitFor();
    await page.getByRole('dialog').getByRole('button', { name: 'Approve' }).click();
    await ui.tip(/bundle install.*untested/).waitFor();
  });

  it('shares a tip, and follows a hand edit of it', async () => {
    await ui.menu(ui.tip(/dbmate status.*local/), 'Share with Team');
    await ui.notification('Commit .tips/').waitFor();
    const path = box
      .files()
      .map((name) => join(box.store, name))
      .find((file) => readFileSync(file, 'utf8').includes('dbmate'));
    writeFileSync(
      path,
      readFileSync(path, 'utf8').replace('has no `--timing` flag.', 'has no `--timing` flag, in any version.'),
    );
    await ui.tip(/in any version/).waitFor();
  });

  it('filters, groups and searches', async () => {
    await ui.run('Trajectory Tips: Filter Tips');
    await ui.type('helm');
    await ui.tip(/dbmate status/).waitFor({ state: 'detached' });
    await ui.run('Trajectory Tips: Clear Filter');
    await ui.run('Trajectory Tips: Group Tips By');
    await ui.rows.filter({ hasText: 'Domain' }).click();
    await ui.tip(/^dbmate, 1 tip/).waitFor();
    await ui.run('Trajectory Tips: Group Tips By');
    await ui.rows.filter({ hasText: 'Category' }).click();
    await ui.run('Trajectory Tips: Search Tips');
    await ui.input.fill('updating a helm chart');
    await ui.rows.filter({ hasText: 'dbmate' }).waitFor({ state: 'detached' });
    await ui.rows.filter({ hasText: 'helm dependency update' }).click();
    await page.locator('.monaco-editor .view-lines', { hasText: 'category: strategy' }).waitFor();
  });

  it('offers a tip prefilled from the failure when a log gives none', async () => {
    await ui.clearNotifications();
    await ui.run('View: Show Explorer');
    await ui.menu(ui.file('clean.log'), 'Extract Tips');
    await ui.answer(/1 call, 1 failed.*signing key has expired/, 'Write a Tip from This Failure');
    await ui.title('1/2').waitFor();
    assert.equal(await ui.input.inputValue(), '`make release` fails with "the signing key has expired".');
    await ui.input.press('Enter');
    await ui.title('2/2').waitFor();
    await ui.type('Ask for a new key first');
    await ui.showTips();
    await ui.tip(/make release fails/).waitFor();
  });

  it("asks once before it reads an agent's own folder, then keeps learning from it", async () => {
    const mistake = (prompt) =>
      storyIn({ cwd: box.root, prompt }, ...wrongFlag('gh pr diff', '--stat'), edits('a.ts'), passes('npm test'));
    box.claudeSession('one.jsonl', mistake('Review the checkout PR'));
    box.claudeSession('two.jsonl', mistake('Review the search PR'));
    await ui.run("Trajectory Tips: Learn from This Project's Sessions");
    await ui.notification('Found 2 sessions for this project from Claude Code').waitFor();
    assert.equal(await ui.tip(/gh pr diff/).count(), 0);
    await ui.answer('Found 2 sessions', 'Learn');
    await ui.tip(/gh pr diff.*2 sessions/).waitFor();
    box.claudeSession('three.jsonl', mistake('Review the login PR'));
    await ui.tip(/gh pr diff.*3 sessions/).waitFor();
  });

  it('lists the sessions, and links a failure to its fix in the timeline', async () => {
    await ui.session(/gh pr diff.*3 times in 3 sessions/).waitFor();
    await ui.session(/Check the migrations.*Claude Code.*recovery · 2 failed · 2 tips/).click();
    const failure = ui.webview().locator('.step.failed').first();
    assert.equal(await failure.getByRole('link', { name: 'step 4' }).getAttribute('href'), '#step-4');
    assert.match(await ui.webview().locator('#step-4').textContent(), /dbmate status --verbose.*Fixes step 3/);
    assert.equal(await ui.webview().locator('img').count(), 0);
    await failure.getByRole('link', { name: /^Step 3: open line/ }).click();
    await ui.tab('live.jsonl').waitFor();
  });

  it('looks right in a light and a dark theme', async () => {
    await ui.clearNotifications();
    for (const [name, marker] of Object.entries({ light: 'vs', dark: 'vs-dark' })) {
      const themed = page.locator(`.monaco-workbench.${marker}`);
      if (!(await themed.count())) await ui.run('Preferences: Toggle between Light/Dark Themes');
      await themed.waitFor();
      await ui.session(/Review the login PR/).click();
      await ui.webview().getByText('Review the login PR').first().waitFor();
      await ui.run('Trajectory Tips: Copy Injection Block');
      await ui.input.fill('check the dbmate status of the migrations');
      await ui.title(/2 tips/).waitFor();
      assert.match(await ui.rows.filter({ hasText: 'gh pr diff' }).textContent(), /always in this project/);
      await ui.screenshot(name);
      await page.keyboard.press('Escape');
    }
  });
});
