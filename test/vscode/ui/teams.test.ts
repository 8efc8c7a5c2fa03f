import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, sandbox } from '../../support/project';
import { countsOf, seenOn, storeWith, tipsOf } from '../../support/teams';
import { openWindow, screenshotFailures } from '../../support/workbench';

describe('teams, in the editor', () => {
  let box, other, editor, page, ui;

  before(async () => {
    box = storeWith(
      { id: 'always', content: 'Always run alembic before pytest.', evidence: seenOn('ana', 1, 2, 3, 4) },
      { id: 'db', content: 'Start the database with `make db`.', evidence: seenOn('ana', 5) },
    );
    box.putTip({ id: 'python', content: 'This machine has only `python3`.' }, '.tips/local');
    other = storeWith(
      { id: 'never', content: 'Never run alembic before pytest.', evidence: seenOn('ben', 9) },
      { id: 'db-2', content: 'Start the database with `make db`.', evidence: seenOn('ben', 6) },
      { id: 'sed', content: 'Give `sed -i` an empty suffix.' },
    );
    ({ editor, page, ui } = await openWindow(box));
  });
  screenshotFailures(() => ui);
  after(() => editor?.close());

  it('previews a merge, and makes it only when that is agreed to', async () => {
    await ui.run('Trajectory Tips: Merge Tips from Another Store');
    await ui.title('A checkout, or a folder of tips').waitFor();
    await ui.chooseFolder(other.root, 'Preview Merge');
    await ui.rows.filter({ hasText: 'held because it contradicts never' }).waitFor();
    await ui.screenshot('teams merge preview');
    assert.deepEqual(box.files(), ['always.yaml', 'db.yaml']);
    await ui.rows.filter({ hasText: '2 held, 1 added and 1 merged' }).click();
    await ui.tip(/sed -i/).waitFor();
    assert.equal(tipsOf(box).db.evidence.length, 2);
  });

  it('shows a contradiction side by side, and keeps the side that is chosen', async () => {
    await ui.answer('Held until you choose', 'Resolve Contradictions');
    await page.locator('.editor.original', { hasText: 'Always' }).waitFor();
    await page.locator('.editor.modified', { hasText: 'Never' }).waitFor();
    await ui.notification('until you choose').getByRole('button', { name: 'Keep Left' }).hover();
    await ui.screenshot('teams contradiction');
    await ui.answer('Neither of these', 'Keep Left');
    await ui.tip(/Never run/).waitFor({ state: 'detached' });
    assert.equal(tipsOf(box).always.status, 'active');
  });

  it('limits a tip to a platform', async () => {
    await ui.menu(ui.tip(/sed -i/), 'Limit to Platforms or Agents…');
    await ui.rows.filter({ hasText: 'macos' }).click();
    await page.getByRole('button', { name: 'OK', exact: true }).click();
    await ui.tip(/sed -i.*only macos/).waitFor();
    assert.deepEqual(tipsOf(box).sed.scope, { platforms: ['macos'] });
  });

  it("promotes a tip to the user's other projects, and takes that back", async () => {
    const blog = sandbox({ name: 'blog', home: box.home });
    await ui.menu(ui.tip(/python3/), 'Promote to Personal Tips');
    await page.getByRole('button', { name: 'Promote', exact: true }).click();
    await ui.tip(/python3.*personal/).waitFor();
    await ui.screenshot('teams personal');
    assert.deepEqual(Object.keys(tipsOf(blog)), ['python']);
    await ui.run('Trajectory Tips: Keep Personal Tip in This Project Only');
    await ui.rows.filter({ hasText: 'python3' }).click();
    await eventually(() => !blog.json('list').length);
  });

  /** Gives feedback on two branches, and merges them. */
  function mergeBranches(name) {
    const feedback = () => (box.tips('feedback', 'db', 'success'), box.git('commit', '--quiet', '-am', 'Feedback'));
    box.git('add', '--all');
    box.git('commit', '--quiet', '--allow-empty', '-m', 'Share tips');
    box.git('branch', name);
    feedback();
    box.git('checkout', '--quiet', name);
    feedback();
    box.git('merge', '--quiet', '--no-edit', '-');
  }

  it('repairs conflict markers', async () => {
    assert.throws(() => mergeBranches('plain'));
    assert.match(readFileSync(join(box.store, 'db.yaml'), 'utf8'), /^<{7} /m);
    await ui.run('Trajectory Tips: Repair Conflict Markers');
    await ui.rows.filter({ hasText: '1 repaired' }).click();
    await ui.notification('Stage the repaired files').waitFor();
    assert.deepEqual(countsOf(tipsOf(box).db), [2, 2]);
  });

  it("sets up a merge driver that runs from the extension's own files", async () => {
    await ui.run('Trajectory Tips: Set Up Git Merge Driver');
    await ui.notification('Git now merges tip files').waitFor();
    mergeBranches('driven');
    assert.deepEqual(countsOf(tipsOf(box).db), [4, 4]);
  });
});
