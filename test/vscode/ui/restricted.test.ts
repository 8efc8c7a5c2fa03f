import assert from 'node:assert/strict';
import { startEditor } from '../../support/editor';
import { put } from '../../support/folders';
import { eventually, sandbox } from '../../support/project';
import { story, wrongFlag } from '../../support/story';
import { screenshotFailures, workbench } from '../../support/workbench';

describe('a multi-root workspace in Restricted Mode', () => {
  let api, web, editor, page, ui;

  before(async () => {
    api = sandbox({ name: 'api' });
    web = sandbox({ name: 'web', home: api.home });
    api.putTip({ id: 'api-1', content: 'Run `alembic upgrade head` before the tests.' });
    web.putTip({ id: 'web-1', content: 'Run `pnpm codegen` after changing a query.' });
    web.put('transcripts/run.jsonl', story(...wrongFlag()));
    const workspace = put(
      api.home,
      'both.code-workspace',
      JSON.stringify({ folders: [{ path: api.root }, { path: web.root }] }),
    );
    editor = await startEditor({
      home: api.home,
      trusted: false,
      env: { TIPS_HOME: api.env.TIPS_HOME },
      settings: { 'security.workspace.trust.startupPrompt': 'never' },
    });
    ({ page } = editor);
    ui = workbench(page);
    await editor.open({ workspace });
    await ui.showTips();
  });
  screenshotFailures(() => ui);
  after(() => editor?.close());

  it("browses and copies each folder's own tips", async () => {
    await ui.tip(/alembic upgrade/).waitFor();
    await ui.tip(/pnpm codegen/).waitFor();
    await ui.run('Trajectory Tips: Copy Injection Block');
    await ui.rows.filter({ hasText: 'web' }).click();
    await ui.title('Copy Injection Block').waitFor();
    await ui.type('pnpm codegen and alembic upgrade');
    const block = await eventually(() => ui.clipboard());
    assert.match(block, /web-1/);
    assert.doesNotMatch(block, /api-1/);
  });

  it('learns nothing and offers no change', async () => {
    await ui.tip(/pnpm codegen/).click({ button: 'right' });
    assert.equal(await page.getByRole('menuitem', { name: 'Dismiss Tip' }).getAttribute('aria-disabled'), 'true');
    await ui.screenshot('restricted');
    await page.keyboard.press('Escape');
    assert.deepEqual(web.files('.tips/local'), []);
  });

  it('starts learning, into the right folder, once it is trusted', async () => {
    await ui.run('Workspaces: Manage Workspace Trust');
    await page
      .locator('.workspace-trust-editor .monaco-button', { hasText: /^Trust/ })
      .first()
      .click();
    await ui.tip(/dbmate status/).waitFor();
    assert.deepEqual([web.files('.tips/local').length, api.files('.tips/local').length], [1, 0]);
  });
});
