// The editor's commands, from Enter in the palette to what they show.
import { openWindow } from '../test/support/workbench';
import { median, ms, row } from './measure';
import { stocked } from './wide';

const ROUNDS = 3;

/** Each is the title, what shows that it is done, and what it is first asked. */
function actionsIn(page, ui) {
  const status = (text) => page.locator('.statusbar-item', { hasText: text });
  const either = (text) => ui.title(text).or(ui.notification(text));
  const tipRow = ui.rows.filter({ hasText: 'has no' }).first();
  const onTip = (text) => async () => {
    await ui.title('').waitFor();
    await ui.input.fill(text);
    await tipRow.waitFor();
  };
  const typed = (title, text) => async () => {
    await ui.title(title).waitFor();
    await ui.input.fill(text);
  };
  return [
    ['Search Tips', ui.title('Search Tips')],
    ['Open Tip File', ui.tab('.yaml'), onTip('timing')],
    ['Go to Evidence', ui.tab('.jsonl').or(ui.rows.filter({ hasText: / · step / }).first()), onTip('timing')],
    ['Tip Helped', status('helped'), onTip('timing')],
    ['Share with Team', ui.notification('to give this tip'), onTip('wide')],
    ['Dismiss Tip', ui.notification('Dismissed'), onTip('wide')],
    ['Restore Dismissed Tip', ui.title('Restore Dismissed Tip')],
    ["Learn from This Project's Sessions", ui.notification('Read ')],
    ['Open Session', ui.title('Sessions')],
    ['Check a Command', either('checked'), typed('Check a Command', 'helm status --timing')],
    ['Show Health', either('with feedback')],
    ['Consolidate Tips', ui.title('Consolidate Tips').or(ui.notification('No two tips'))],
    ['Resolve Contradictions', ui.notification('waiting for a choice')],
    ['Export Tips to a Rule File', ui.title('Export Tips')],
    ['Connect Agent', ui.title('Connect Agent')],
    ['Show Topic History', ui.title('Topics')],
    ['Update Topic Notes', status(/topic/i)],
    ['Show Insights', ui.tab('Insights')],
    ['Show Experiment Results', ui.tab('Experiment')],
    ['Validate Tips', either(/checked/i)],
    ['Replay History', ui.tab('Replay')],
    ['Reindex', ui.notification('Indexed')],
  ];
}

export async function benchEditorActions(tips, sessions) {
  const { box } = stocked(tips, sessions);
  box.tips('scan', '--yes');
  box.tips('list');
  const show = (what, figure) => row(`editor, ${tips} tips, ${sessions} sessions: ${what}`, figure);
  const { editor, page, ui } = await openWindow(box);
  try {
    page.setDefaultTimeout(120_000);
    await page.waitForTimeout(3000);
    for (const [title, done, prepare] of actionsIn(page, ui)) {
      const times = [];
      for (let round = 0; round < (/^(?:Replay|Reindex|Dismiss)/.test(title) ? 1 : ROUNDS); round++) {
        await ui.run('View: Close All Editors');
        await ui.clearNotifications();
        await done.waitFor({ state: 'hidden' });
        await ui.roomForToasts();
        await page.keyboard.press('F1');
        await ui.input.fill(`>Trajectory Tips: ${title}`);
        await ui.rows.first().filter({ hasText: title }).waitFor();
        if (prepare) await page.keyboard.press('Enter').then(prepare);
        const start = performance.now();
        await page.keyboard.press('Enter');
        // Playwright's own waiting backs off, which would be timed too.
        while (!(await done.isVisible()))
          if (performance.now() - start > 120_000) throw new Error(`${title} never ended`);
        times.push(performance.now() - start);
        await page.keyboard.press('Escape');
      }
      show(title, ms(median(times)));
    }
  } catch (error) {
    await ui.screenshot('failed bench');
    throw error;
  } finally {
    await editor.close();
  }
}
