// The packaged extension in real VS Code.
import { execSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { startEditor } from '../test/support/editor';
import { put, ROOT, tempFolder } from '../test/support/folders';
import { sandbox } from '../test/support/project';
import { startSession, wrongFlag } from '../test/support/story';
import { workbench } from '../test/support/workbench';
import { runInHost } from '../test/vscode/host/launch';
import { makeStore, TASKS } from './commands';
import { median, ms, row } from './measure';

async function timed(start, end) {
  const before = performance.now();
  await start();
  await end();
  return performance.now() - before;
}

export async function benchEditor(files) {
  execSync('npm run --silent package', { cwd: ROOT, stdio: 'ignore' });
  const store = join(tempFolder(), 'store');
  makeStore(store, 10_000);
  put(dirname(store), 'extra.yaml', 'id: extra\ncontent: One more.\n');
  const variables = {
    BENCH_FOLDERS: JSON.stringify([...new Set(files.map((file) => dirname(file)))]),
    BENCH_STORE: store,
  };
  const stalls = await runInHost(undefined, join(__dirname, 'hostProbe.ts'), variables);
  row('editor: longest stall while importing the transcripts', ms(stalls.importing), `${ms(stalls.idle)} when idle`);
  row('editor: longest stall when one of 10000 tips changes', ms(stalls.refreshing));
  for (const size of [1000, 10_000]) await benchWindow(size);
}

async function benchWindow(size) {
  const box = sandbox();
  makeStore(box.store, size);
  box.tips('list');
  const session = startSession({ cwd: box.root });
  const transcript = box.put('transcripts/live.jsonl', session.opening);
  const editor = await startEditor({ home: box.home, env: { TIPS_HOME: box.env.TIPS_HOME } });
  try {
    const { page } = editor;
    const ui = workbench(page);
    await editor.open({ folder: box.root });
    await page.locator('.statusbar-item', { hasText: 'Tips:' }).waitFor({ timeout: 90_000 });
    await page.waitForTimeout(2000);
    const icon = await page.locator('.activitybar a[aria-label^="Trajectory Tips"]').boundingBox();
    const opening = await timed(
      () => page.mouse.click(icon.x + icon.width / 2, icon.y + icon.height / 2),
      () => page.waitForFunction(`document.querySelector('.sidebar .customview-tree [role=treeitem]')`),
    );
    row(`editor, ${size} tips: from the first click to the tree`, ms(opening));
    await ui.run('Trajectory Tips: Filter Tips');
    await ui.type('zebra');
    const learnt = [];
    for (let i = 0; i < 5; i++) {
      await page.waitForTimeout(1000);
      learnt.push(
        await timed(
          () => appendFileSync(transcript, session.more(...wrongFlag(`zebra${i} up`, `--x${i}`))),
          () => ui.tip(new RegExp(`--x${i}`)).waitFor(),
        ),
      );
    }
    row(
      `editor, ${size} tips: from a write to its tip in the tree`,
      ms(median(learnt)),
      `at most ${ms(Math.max(...learnt))}`,
    );

    await ui.run('Trajectory Tips: Copy Injection Block');
    await ui.title('describe the task').waitFor();
    const answers = [];
    for (const task of TASKS) answers.push(await page.evaluate(timeToNewRows, task));
    row(`editor, ${size} tips: from a keystroke to the picker's answer`, ms(median(answers)));
  } finally {
    await editor.close();
  }
}

/** Runs in the page, so that the driver's own round trips are not counted. */
const timeToNewRows = new Function(
  'task',
  `const widget = document.querySelector('.quick-input-widget');
  const input = widget.querySelector('.quick-input-box input');
  const title = widget.querySelector('.quick-input-title');
  const start = performance.now();
  return new Promise((resolve) => {
    new MutationObserver(() => resolve(performance.now() - start)).observe(title, { childList: true, characterData: true, subtree: true });
    input.value = task;
    input.dispatchEvent(new Event('input', { bubbles: true }));
    setTimeout(() => resolve(performance.now() - start), 1000);
  }).then((time) => new Promise((resolve) => setTimeout(resolve, 200, time)));`,
);
