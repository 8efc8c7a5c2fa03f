import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { sandbox } from '../../support/project';
import { bytesOf, storeWith } from '../../support/teams';

describe('tips graph, with no Neo4j', () => {
  it('takes no address from the repository', () => {
    const box = storeWith({ id: 'db', content: 'Lint first.' });
    const url = 'bolt://127.0.0.1:1';
    box.put('.env', `NEO4J_URI=${url}\n`);
    box.put('.tips/graph.json', JSON.stringify({ version: 1, data: { url, user: 'neo4j', name: 'shop' } }));
    assert.match(box.try(['graph', 'push']).stderr, /No graph is set up/);
    assert.equal(box.json('graph'), null);
  });

  it('refuses a bad address, and does not repeat a password that is in one', () => {
    const errorOf = (...args) => sandbox().try(['graph', ...args]).stderr;
    assert.match(errorOf('connect', 'http://localhost:7474'), /looks like neo4j\+s:/);
    assert.match(
      errorOf('connect', 'bolt://me:hunter2@localhost'),
      /^Error: Leave the user and the password out[^2]*$/,
    );
    assert.match(errorOf('connect', 'bolt://localhost'), /first commit, which this clone lacks/);
    assert.match(errorOf('shove'), /must be push, pull, sync, connect or disconnect/);
  });

  it('says that the connection failed, and changes and saves nothing', async () => {
    const server = createServer((socket) => socket.destroy());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const url = `bolt://127.0.0.1:${server.address().port}`;
    const box = sandbox({ git: false });
    box.putTip({ id: 'db', content: 'Lint first.' });
    const before = bytesOf(box);
    const results = [
      await box.start(['graph', 'connect', url]).done,
      await box.start(['graph', 'sync'], { env: { ...box.env, NEO4J_URI: url } }).done,
    ];
    server.close();
    for (const { stderr } of results) assert.match(stderr, /^Error: The connection to bolt:.* failed/);
    assert.deepEqual([bytesOf(box), box.json('graph')], [before, null]);
  });
});
