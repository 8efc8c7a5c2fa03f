import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ROOT } from '../../support/folders';
import { agentSession, choresDone, deliveries } from '../../support/hooks';
import { CLI, sandbox } from '../../support/project';
import { story, wrongFlag } from '../../support/story';
import { treeOf } from '../../support/tree';

const TIP = { id: 'tip-1', content: 'Vacuum sqlite after a bulk delete.' };
const range = (length) => Array.from({ length }, (_, i) => i);
const preloading = (file) => `--import ${pathToFileURL(join(ROOT, 'test/support', file))}`;
const leftovers = (box) => Object.keys(treeOf(box.store)).filter((name) => /\.tmp$|\.lock/.test(name));

async function repeat(times, operation) {
  for (const i of range(times)) await operation(i);
}

/** The editor's own worker, as a window runs it. */
function openWindow(box) {
  const worker = new Worker(join(ROOT, 'dist/worker.js'), { env: box.env });
  let id = 0;
  const call = (method, ...args) =>
    new Promise((resolve, reject) => {
      worker.once('message', ({ error, result }) => (error ? reject(new Error(error.message)) : resolve(result)));
      worker.postMessage({ id: ++id, method, args: [box.project(), ...args] });
    });
  return { call, close: () => worker.terminate() };
}

describe('many writers', () => {
  it('lose no acknowledged write, break no file and leave no lock, though some are killed', async function () {
    this.timeout(300_000);
    const box = sandbox();
    const ids = range(4).map((i) => `tip-${i}`);
    for (const id of ids) box.putTip({ id, content: `Vacuum the sqlite shard ${id} after a bulk delete.` });
    box.tips('connect', 'claude-code', '--yes');
    const acknowledged = { verdicts: 0, reports: 0, added: [], programs: [], deliveries: 0 };
    const succeeds = async (...args) => {
      const { status, stderr } = await box.start(args).done;
      assert.equal(status, 0, stderr);
    };

    const window = async (n) => {
      const { call, close } = openWindow(box);
      await repeat(200, async (i) => {
        if (i % 10) await call('giveFeedback', ids[i % 4], 'success').then(() => acknowledged.verdicts++);
        else acknowledged.added.push((await call('addTip', { content: `Window ${n} wrote ${i}.` })).tip.id);
      }).finally(close);
    };
    const server = async () => {
      const client = new Client({ name: 'test-agent', version: '1' });
      const options = { command: process.execPath, args: [CLI, 'mcp'], cwd: box.root, env: box.env };
      await client.connect(new StdioClientTransport(options));
      await repeat(180, async (i) => {
        const report = { name: 'report_outcome', arguments: { id: ids[i % 4], outcome: 'success' } };
        assert.ok(!(await client.callTool(report)).isError);
        acknowledged.reports++;
      }).finally(() => client.close());
    };
    const terminal = () =>
      repeat(6, (i) => succeeds('feedback', ids[i % 4], 'success').then(() => acknowledged.verdicts++));
    const hook = (n) =>
      repeat(3, async (i) => {
        const session = agentSession(box);
        const { reply } = await session.launch('UserPromptSubmit', { prompt: 'Vacuum sqlite after the bulk delete' });
        if (reply?.hookSpecificOutput?.additionalContext) acknowledged.deliveries++;
        const program = `tool${n}x${i}`;
        const transcript_path = box.claudeSession(`${program}.jsonl`, story(...wrongFlag(`${program} up`)));
        assert.equal((await session.launch('SessionEnd', { transcript_path })).status, 0);
        acknowledged.programs.push(program);
      });
    const victim = async (KILL_AT, ...args) => {
      const NODE_OPTIONS = preloading('killMidWrite.mjs');
      assert.equal((await box.start(args, { env: { ...box.env, NODE_OPTIONS, KILL_AT } }).done).status, null);
    };

    await Promise.all([
      ...range(2).map(window),
      ...range(3).map(server),
      ...range(6).map(terminal),
      ...range(6).map(hook),
      victim('tip-0.yaml', 'feedback', 'tip-0', 'failure'),
      victim('ledger.jsonl', 'dismiss', 'tip-1'),
      victim('.yaml', 'add', 'Half written.'),
    ]);
    await choresDone(box);

    const { stdout, stderr } = box.try(['list', '--json']);
    const tips = JSON.parse(stdout);
    const total = (pick) => tips.reduce((sum, { standing }) => sum + (pick(standing ?? {})?.applied_count ?? 0), 0);
    assert.equal(stderr, '');
    assert.deepEqual([total(({ people }) => people), total(({ agents }) => agents)], [396, 540]);
    assert.deepEqual([acknowledged.verdicts, acknowledged.reports], [396, 540]);
    assert.deepEqual(
      tips.map(({ id, shared, match }) => (shared ? id : match.program)).sort(),
      [...ids, ...acknowledged.added, ...acknowledged.programs].sort(),
    );
    assert.ok(deliveries(box).length >= acknowledged.deliveries);
    assert.deepEqual(leftovers(box), []);
  });

  it('keep their lock fresh through a long run of files', () => {
    const box = sandbox();
    for (const i of range(40)) box.putTip({ id: `tip-${i}`, content: `Lesson ${i}` });
    const env = { ...box.env, NODE_OPTIONS: preloading('slowDisk.mjs') };
    const { status, stderr } = box.try(['feedback', 'tip-1', 'success'], { env });
    assert.equal(status, 0, stderr);
    assert.ok(new Set(stderr.trim().split('\n')).size > 1);
  });
});

describe('a store that takes no write', () => {
  const CHANGES = [['feedback', 'tip-1', 'success'], ['add', 'Close the pool.'], ['dismiss', 'tip-1'], ['seed']];
  const filesOf = (box) => Object.entries(treeOf(box.store)).filter(([, text]) => text !== null);

  function refusesAll(box, run, cause) {
    const before = filesOf(box);
    for (const args of CHANGES) {
      const { status, stderr } = run(args);
      assert.deepEqual([status, filesOf(box), leftovers(box)], [1, before, []], args[0]);
      assert.match(stderr, cause);
    }
    assert.match(run(['list']).stdout, /Vacuum sqlite/);
  }

  it('says so when it is read-only, and can still be read', () => {
    const box = sandbox();
    box.putTip(TIP);
    // Root may write anywhere.
    const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
    for (const folder of [dirname(box.root), box.home]) chmodSync(folder, 0o777);
    chmodSync(box.store, 0o555);
    try {
      refusesAll(box, (args) => box.try(args, user), /^Error: \S+\.tips\S*: permission denied\n$/);
    } finally {
      chmodSync(box.store, 0o755);
    }
  });

  it('says so when the system gives no file any room, and can still be read', () => {
    const box = sandbox();
    box.putTip(TIP);
    const options = { cwd: box.root, env: box.env, encoding: 'utf8' };
    const run = (args) =>
      spawnSync('sh', ['-c', 'ulimit -f 0; exec "$@"', 'sh', process.execPath, CLI, ...args], options);
    refusesAll(box, run, /^Error: \S+: the file is over the size that this system allows\n$/);
  });
});
