// What a user does in the editor, as Playwright steps.
import { join } from 'node:path';
import { startEditor } from './editor';
import { DOWNLOADS } from './editorInstall';
import { eventually } from './project';

/** The extension host starts some seconds after the workbench is drawn. */
const START_UP = { timeout: 90_000 };

/** An editor on a sandbox's project, with the Tips view showing. */
export async function openWindow(box, { env = {}, ...options } = {}) {
  const editor = await startEditor({ ...options, home: box.home, env: { TIPS_HOME: box.env.TIPS_HOME, ...env } });
  const ui = workbench(editor.page);
  await editor.open({ folder: box.root });
  await ui.showTips();
  return { editor, page: editor.page, ui };
}

/** For a suite. It is given a function, since its window opens later. */
export function screenshotFailures(uiOf) {
  afterEach(async function () {
    if (this.currentTest.state === 'failed') await uiOf().screenshot(`failed ${this.currentTest.title}`);
  });
}

export function workbench(page) {
  const input = page.locator('.quick-input-widget .quick-input-box input');
  const rows = page.locator('.quick-input-list .monaco-list-row');
  const pane = (title) => page.locator('.pane', { has: page.locator(`.pane-header h3.title:text-is("${title}")`) });
  const notification = (text) => page.locator('.notification-list-item', { hasText: text });
  const ui = {
    input,
    rows,
    pane,
    notification,
    title: (text) => page.locator('.quick-input-title', { hasText: text }),
    tip: (name) => pane('Tips').getByRole('treeitem', { name }),
    session: (name) => pane('Sessions').getByRole('treeitem', { name }),
    file: (name) => page.locator('.explorer-folders-view').getByRole('treeitem', { name, exact: true }),
    tab: (name) => page.locator('.tab.active', { hasText: name }),
    webview: () => page.frameLocator('iframe.webview.ready').frameLocator('#active-frame'),
    clipboard: () => page.evaluate(() => navigator.clipboard.readText()),
    answer: (text, button) => notification(text).getByRole('button', { name: button, exact: true }).click(),

    async showTips() {
      const icon = page.locator('.activitybar .action-item:has(a[aria-label^="Trajectory Tips"])');
      await icon.waitFor(START_UP);
      if (!(await pane('Tips').isVisible())) await icon.click();
      await pane('Tips').locator('.monaco-list-row, .welcome-view-content .monaco-button').first().waitFor(START_UP);
    },

    async run(title) {
      // A notification or a webview that takes the focus closes the palette.
      for (let attempt = 1; ; attempt++) {
        try {
          await page.keyboard.press('F1');
          await input.fill(`>${title}`, { timeout: 3000 });
          return await rows.filter({ hasText: title }).first().click({ timeout: 5000 });
        } catch (error) {
          if (attempt === 3) throw error;
          // An open palette keeps the list that it had while the window was starting.
          await page.keyboard.press('Escape');
        }
      }
    },

    async type(text) {
      await input.fill(text);
      await input.press('Enter');
    },

    /** The dialog drops a path or a click that comes while it is listing a folder. */
    async chooseFolder(path, name) {
      const button = page.getByRole('button', { name, exact: true });
      await eventually(async () => {
        await input.fill(`${path}/`);
        await page.waitForTimeout(1000);
        if ((await input.inputValue()) === `${path}/`) await button.click();
        return button.waitFor({ state: 'hidden', timeout: 3000 }).then(
          () => true,
          () => false,
        );
      }, 30_000);
    },

    async menu(target, name) {
      await target.click({ button: 'right' });
      const item = page.getByRole('menuitem', { name, exact: true });
      await item.hover();
      // The menu ignores a click that comes at once.
      await page.waitForTimeout(300);
      await item.click();
    },

    /** VS Code shows at most three toasts in 800 ms, and drops the rest. */
    roomForToasts: () => page.waitForTimeout(900),
    clearNotifications: () => ui.run('Notifications: Clear All Notifications'),
    screenshot: (name) => page.screenshot({ path: join(DOWNLOADS, 'screenshots', `${name}.png`) }),
  };
  return ui;
}
