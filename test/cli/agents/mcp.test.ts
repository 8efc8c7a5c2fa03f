import assert from 'node:assert/strict';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { deliveries } from '../../support/hooks';
import { CLI, sandbox } from '../../support/project';
import { startProvider } from '../../support/provider';
import { story, wrongFlag } from '../../support/story';

describe('tips mcp', () => {
  let box, client, provider;
  const call = async (name, input) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return `${isError ? 'Error: ' : ''}${content[0].text}`;
  };

  before(async () => {
    provider = await startProvider(() => ({ status: 500, body: {} }));
    box = sandbox();
    box.tips('import', box.put('past.jsonl', story(...wrongFlag())));
    box.git('add', '.');
    box.git('commit', '-qm', 'Share');
    client = new Client({ name: 'test-agent', version: '1' });
    const env = { ...box.env, ...provider.env };
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: box.root, env }),
    );
  });
  after(async () => {
    await client.close();
    provider.close();
  });

  it('says when to use its tools', async () => {
    for (const { name } of (await client.listTools()).tools) assert.ok(client.getInstructions().includes(name), name);
  });

  it('finds tips or none, and logs what it gave', async () => {
    assert.equal(await call('find_tips', { task: 'add a dark mode' }), 'No tip applies.');
    assert.match(await call('find_tips', { task: 'run dbmate status' }), /has no `--timing` flag/);
    assert.deepEqual(
      deliveries(box).map(({ agent, occasion, tokens }) => [agent, occasion, tokens > 20]),
      [['test-agent', 'mcp', true]],
    );
  });

  it('checks a plan', async () => {
    assert.match(
      await call('check_plan', { plan: 'First run `dbmate status --timing`.' }),
      /Line 1: dbmate status --timing\n- Warning/,
    );
    assert.equal(await call('check_plan', { plan: 'ls -la' }), 'No step hits a tip.');
  });

  it('counts a reported outcome in the badge', async () => {
    const [{ id }] = box.json('list');
    assert.match(await call('report_outcome', { id, outcome: 'success' }), /^Recorded/);
    assert.match(await call('report_outcome', { id: 'no-such', outcome: 'success' }), /^Error: Tip not found/);
    assert.equal(box.json('list')[0].effectiveness.success_count, 1);
  });

  it('holds a proposed tip for review, once, and without its secrets', async () => {
    const content = 'The fixture server needs `DB_PASSWORD=hunter2hunter2 make fixtures` before the browser tests.';
    assert.match(await call('propose_tip', { content }), /held until/);
    assert.match(await call('propose_tip', { content }), /already says that/);
    assert.equal(await call('find_tips', { task: 'make fixtures for the browser tests' }), 'No tip applies.');
    const [held] = box.json('list', '--status', 'held');
    assert.deepEqual([held.held_because, /hunter2/.test(held.content)], ['an agent proposed it', false]);
  });

  it("has changed nothing that git tracks, and has not used the agent's own key", () => {
    assert.deepEqual([box.git('status', '--porcelain'), provider.requests.length], ['', 0]);
  });
});
