import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { startNeo4j } from '../support/neo4j';
import { storeWith } from '../support/teams';
import { openWindow, screenshotFailures } from '../support/workbench';

describe('the knowledge graph, in the editor', () => {
  let server, box, editor, ui;

  before(async () => {
    box = storeWith({ id: 'db', content: 'Start the database with `make db`.' });
    server = await startNeo4j();
    ({ editor, ui } = await openWindow(box));
  });
  screenshotFailures(() => ui);
  after(() => Promise.all([editor?.close(), server?.stop()]));

  async function connect(password) {
    await ui.run('Trajectory Tips: Connect to Knowledge Graph');
    const answers = {
      'The Neo4j server': server.url,
      'The user': 'neo4j',
      'The password': password,
      'The database': '',
      "The project's name": 'shop',
    };
    for (const [prompt, answer] of Object.entries(answers)) {
      await editor.page.locator('.quick-input-message', { hasText: prompt }).waitFor();
      await ui.type(answer);
    }
  }

  it('names a wrong password, and saves nothing', async () => {
    await connect('wrong');
    await ui.notification('refused the password of neo4j').waitFor();
    assert.equal(box.json('graph'), null);
    await ui.clearNotifications();
  });

  it('syncs both ways after a preview, with a password that is in none of our files', async () => {
    await connect(server.password);
    await server.cypher("CREATE (:TrajectoryTips:Tip {project: 'shop', id: 'lint', content: 'Run `ruff` first.'})");
    await ui.answer('No tip has been sent yet', 'Sync…');
    await ui.rows.filter({ hasText: 'see what a sync would change' }).click();
    await ui.rows.filter({ hasText: 'Sync, and push 1 tip' }).click();
    await ui.notification('Pulled: 1 added').waitFor();
    await ui.tip(/ruff/).waitFor();
    await ui.screenshot('teams graph');
    assert.deepEqual(await server.cypher('MATCH (t:Tip) RETURN t.id AS id ORDER BY id'), [
      { id: 'db' },
      { id: 'lint' },
    ]);
    assert.equal(spawnSync('grep', ['-rq', server.password, box.home, box.root]).status, 1);
  });

  it('forgets the graph', async () => {
    await ui.run('Trajectory Tips: Disconnect Knowledge Graph');
    await ui.notification('are forgotten').waitFor();
    assert.equal(box.json('graph'), null);
  });
});
