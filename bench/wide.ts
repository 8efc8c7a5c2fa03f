// Every other command and each MCP tool, on stores and histories of each size.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { randomLcg } from 'd3-random';
import { join } from 'node:path';
import { reads } from '../test/support/habits';
import { CLI, sandbox } from '../test/support/project';
import { edits, fails, passes, says, storyIn, wrongFlag } from '../test/support/story';
import { makeStore, TASKS } from './commands';
import { median, ms, once, race, ratio, row } from './measure';

const ROUNDS = 3;
const PROGRAMS = ['dbmate', 'helm', 'buf', 'sqlc', 'vault', 'flyctl', 'atlas', 'just'];

/** About 80 calls, with a failing test now and then, and one of 32 wrong flags. */
function session(root, random, hoursAgo) {
  const pick = (items) => items[Math.floor(random() * items.length)];
  const work = () => {
    const file = `src/${pick(['api', 'web', 'db', 'jobs'])}/part${Math.floor(random() * 50)}.ts`;
    const test = random() < 0.2 ? fails('npm test', `FAIL ${file}`) : passes('npm test', 'ok\n'.repeat(40));
    return [says(`I will look at ${file} next.`), reads(file), edits(join(root, file)), test, passes('git status')];
  };
  const mistake = wrongFlag(`${pick(PROGRAMS)} ${pick(['status', 'list'])}`, pick(['--timing', '--wide']));
  const half = () => Array.from({ length: 10 }, work).flat();
  return storyIn({ cwd: root, now: -hoursAgo * 3_600_000 }, ...half(), ...mistake, ...half());
}

async function benchTools(box, id, show) {
  const client = new Client({ name: 'bench', version: '1' });
  const timed = async (work) => {
    const start = performance.now();
    if ((await work())?.isError) throw new Error(`${work} failed`);
    return performance.now() - start;
  };
  const server = { command: process.execPath, args: [CLI, 'mcp'], cwd: box.root, env: box.env };
  show('mcp, starting', await timed(() => client.connect(new StdioClientTransport(server))));
  const tools = {
    find_tips: (i) => ({ task: TASKS[i] }),
    check_plan: (i) => ({ plan: `helm status --timing release${i}` }),
    report_outcome: () => ({ id, outcome: 'success' }),
    propose_tip: (i) => ({ content: `Ask first when ${TASKS[i]}.` }),
    topic_history: () => ({ topic: 'testing' }),
  };
  for (const [name, input] of Object.entries(tools)) {
    const times = [];
    for (let i = 0; i < ROUNDS; i++) times.push(await timed(() => client.callTool({ name, arguments: input(i) })));
    show(`mcp ${name}`, median(times));
  }
  await client.close();
}

/** A project with a generated store, and sessions that have not been read yet. */
export function stocked(tips, sessions) {
  const [box, random] = [sandbox(), randomLcg(sessions)];
  makeStore(box.store, tips);
  const files = Array.from({ length: sessions }, (_, i) =>
    box.claudeSession(`${i}.jsonl`, session(box.root, random, sessions - i + ROUNDS)),
  );
  return { box, files, random };
}

export async function benchWide(tips, sessions) {
  const { box, files, random } = stocked(tips, sessions);
  const other = join(box.home, 'other');
  makeStore(other, 10);
  const run = (args) => once([CLI, ...args], { cwd: box.root, env: box.env });
  const { node } = race(21, { node: () => once(['-e', '0']) });
  const show = (what, time) => row(`${tips} tips, ${sessions} sessions: ${what}`, ratio(time, node), ms(time));
  show('the first scan', run(['scan', '--yes']));
  const learnt = box.files('.tips/local').map((file) => file.replace('.yaml', ''));
  const commands = {
    scan: () => ['scan'],
    'scan, with a new session': (i) => (
      box.claudeSession(`new${i}.jsonl`, session(box.root, random, ROUNDS - i)),
      ['scan']
    ),
    sessions: () => ['sessions'],
    analyze: (i) => ['analyze', files[i]],
    contrast: (i) => ['contrast', '--dry-run', files[i], files[i + 1]],
    show: () => ['show', learnt[0]],
    check: (i) => ['check', `helm status --timing release${i}`],
    history: () => ['history'],
    compact: () => ['compact'],
    connect: () => ['connect', 'claude-code', '--yes'],
    doctor: () => ['doctor'],
    guard: (i) => ['guard', learnt[i]],
    disconnect: (i) => ['disconnect', ['claude-code', 'codex', 'gemini'][i]],
    export: () => ['export', 'agents'],
    replay: () => ['replay'],
    report: () => ['report'],
    experiment: () => ['experiment'],
    validate: () => ['validate'],
    add: (i) => ['add', `Look at the logs when ${TASKS[i]}.`],
    approve: (i) => ['approve', learnt[i]],
    scope: (i) => ['scope', learnt[i], '--platform', 'linux'],
    share: (i) => ['share', learnt[i]],
    promote: (i) => ['promote', '--yes', learnt[i]],
    dismiss: (i) => ['dismiss', learnt[ROUNDS + i]],
    consolidate: () => ['consolidate', '--dry-run'],
    merge: () => ['merge', '--dry-run', other],
    conflicts: () => ['conflicts'],
    seed: () => ['seed'],
    reindex: () => ['reindex'],
  };
  for (const [name, args] of Object.entries(commands)) show(name, race(ROUNDS, { ours: (i) => run(args(i)) }).ours);
  await benchTools(box, learnt[0], show);
}
