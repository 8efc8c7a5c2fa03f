import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { recordAssignments } from '../../../src/core/evidence/assignments';
import { recordDelivery } from '../../../src/core/evidence/deliveries';
import { importDays } from '../../support/habits';
import { eventually, sandbox } from '../../support/project';
import { fails, startSession, storyIn, wrongFlag } from '../../support/story';
import { openWindow, screenshotFailures } from '../../support/workbench';

const HTML = `<img src=x onerror="document.title='run'"><script>document.title='run'</script></td></table><a href="command:x">x</a>`;
const [WRONG, RIGHT] = wrongFlag();
const DAY = 86_400_000;

/** A tip and an error full of HTML, and three weeks of an experiment in which that tip works. */
function experimentedOn() {
  const box = sandbox();
  const noisy = fails('helm list', `Error: unknown command ${HTML}`);
  importDays(
    box,
    [23, 22].map((days) => storyIn({ now: -days * DAY }, WRONG, RIGHT, noisy)),
  );
  const { id, fingerprint, _filePath } = box.json('list').find(({ content }) => content.includes('--timing'));
  writeFileSync(
    _filePath,
    readFileSync(_filePath, 'utf8').replace(/^content: .*$/m, `content: ${JSON.stringify(`No --timing ${HTML}`)}`),
  );
  const { state } = box.project();
  const days = Array.from({ length: 100 }, (_, i) => {
    const now = (i / 5 - 21) * DAY;
    const { id: session, opening, more } = startSession({ now });
    const [at, arm] = [
      new Date(Date.now() + now - 1000).toISOString(),
      ['early', 'early', 'early', 'reactive', 'none'][i % 5],
    ];
    recordAssignments(state, [
      { at, session, tip: fingerprint, arm, chances: { early: 0.6, reactive: 0.2, none: 0.2 } },
    ]);
    const tips = [{ id, fingerprint }];
    if (arm === 'early')
      recordDelivery(state, { at, agent: 'claude-code', session, occasion: 'briefing', tips, tokens: 30, recent: [] });
    return opening + more(...(arm === 'early' && i % 25 ? [RIGHT] : [WRONG, RIGHT]));
  });
  importDays(box, days);
  box.putTip({ id: 'waiting', status: 'held', content: `Held ${HTML}` });
  return { ...box, id };
}

async function assertInert(page) {
  await page.getByText('Verdict: fewer mistakes').waitFor();
  assert.equal(await page.locator('main img, main script, a[href="command:x"]').count(), 0);
  assert.ok((await page.locator('main').getByText('<img src=x onerror=').count()) >= 3);
  assert.equal(await page.getByRole('img').count(), 3);
}

describe('insights, in a real browser', () => {
  let box, editor, page, ui;

  before(async () => {
    box = experimentedOn();
    ({ editor, page, ui } = await openWindow(box));
    await page.setViewportSize({ width: 1280, height: 1700 });
  });
  screenshotFailures(() => ui);
  after(() => editor?.close());

  it('shows HTML in a tip as text, and takes its colours from each theme', async () => {
    await ui.run('Trajectory Tips: Show Insights');
    await assertInert(ui.webview());
    const colours = new Set();
    for (const [theme, marker] of [
      ['Light Modern', 'vscode-light'],
      ['Dark Modern', 'vscode-dark'],
      ['Dark High Contrast', 'vscode-high-contrast'],
    ]) {
      await ui.run('Preferences: Color Theme');
      await ui.input.fill(theme);
      await ui.rows.filter({ hasText: theme }).first().click();
      await ui.webview().locator(`body.${marker}`).waitFor();
      colours.add(
        await ui
          .webview()
          .locator('svg text')
          .first()
          .evaluate((text) => text.ownerDocument.defaultView.getComputedStyle(text).fill),
      );
      await ui.screenshot(`insights ${theme}`);
    }
    assert.equal(colours.size, 3);
  });

  it('leads to a session and to a tip by keyboard', async () => {
    const figures = ui.webview().getByText('The figures').first();
    await figures.press('Enter');
    await ui.webview().getByRole('columnheader', { name: 'First times' }).waitFor();
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await ui.tab(/Session|\.jsonl/).waitFor();
    await ui.run('View: Close Editor');
    await ui.webview().getByRole('link', { name: 'Tip', exact: true }).first().press('Enter');
    await ui.tab(box.id).waitFor();
    await ui.run('View: Close All Editors');
  });

  it('saves one file that loads nothing, and whose policy stops a script', async () => {
    await ui.run('Trajectory Tips: Save Insights as HTML');
    const path = join(box.root, 'tips-report.html');
    await eventually(async () => (await ui.input.inputValue()) === path);
    await ui.input.press('Enter');
    await ui.notification('The report is in').waitFor();
    const saved = await page.context().newPage();
    const requests = [];
    saved.on('request', (request) => requests.push(request.url()));
    await saved.goto(pathToFileURL(path).href);
    await assertInert(saved);
    await saved.getByRole('link', { name: 'Tip', exact: true }).first().press('Enter');
    assert.match(await saved.locator('dt:target').textContent(), /^No --timing <img/);
    assert.deepEqual(requests, [pathToFileURL(path).href]);

    writeFileSync(path, readFileSync(path, 'utf8').replace('<main>', `<main>${HTML}`));
    await saved.reload();
    assert.equal(await saved.locator('main script').count(), 1);
    assert.match(await saved.title(), /^Insights/);
    await saved.close();
  });

  it('reports the experiment, and validates the tips', async () => {
    await ui.run('Trajectory Tips: Show Experiment Results');
    await ui
      .webview()
      .getByRole('row', { name: /early, against withheld fewer mistakes/ })
      .waitFor();
    await ui.run('View: Close All Editors');
    await ui.run('Trajectory Tips: Validate Tips');
    await ui.rows.filter({ hasText: 'fires on 46 of 46 failures' }).waitFor();
    await ui.screenshot('validate');
  });
});
