// The installed hook command, through a shell as an agent runs it, against `node -e 0`.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { put } from '../test/support/folders';
import { bash, choresDone, commandFor } from '../test/support/hooks';
import { sandbox } from '../test/support/project';
import { makeStore, TASKS } from './commands';
import { ms, once, race, ratio, row } from './measure';

const ROUNDS = 21;
const ERRORS = ['could not find OpenSSL', 'fatal error: concurrent map writes', 'error: lock file is out of date'];

/** Deliveries, which is what a ledger fills with. */
async function fillLedger(box, events) {
  await choresDone(box);
  const path = join(box.project().state, 'deliveries.jsonl');
  const lines = readFileSync(path, 'utf8').trim().split('\n');
  const batch = `${lines.at(-1)}\n`.repeat(10_000);
  for (let written = 0; written < events; written += 10_000) appendFileSync(path, batch);
}

/** The store has generated tips, and those that a real history gives. */
export async function benchHooks(size, history) {
  const box = sandbox();
  makeStore(box.store, size);
  box.tips('import', ...history);
  for (const agent of ['claude-code', 'codex']) box.tips('connect', agent, '--yes');
  const events = {
    'a call that worked': [
      'PostToolUse',
      (i) => ({ ...bash(`git status && npm test -- case${i}`), tool_response: { stdout: 'ok\n'.repeat(300) } }),
    ],
    'a call that failed': [
      'PostToolUseFailure',
      (i) => ({ ...bash(`cargo build -p unit${i}`), error: `Exit code 1\n${ERRORS[i % 3]}` }),
    ],
    "Codex's failed call": [
      'PostToolUse',
      (i) => ({ ...bash(`go test ./unit${i}`), tool_response: ERRORS[1] }),
      'codex',
    ],
    'a prompt': ['UserPromptSubmit', (i) => ({ prompt: `${TASKS[i % TASKS.length]} (${i})` })],
  };
  const cases = [
    [1, 0],
    ...(size === 1000
      ? [
          [100, 0],
          [1, 1_000_000],
        ]
      : []),
  ];
  for (const [megabytes, logged] of cases) {
    if (logged) await fillLedger(box, logged);
    const setting = logged ? 'a million events in the ledger' : `${megabytes} MB transcript`;
    const transcript = put(box.home, 'transcript.jsonl', '');
    truncateSync(transcript, megabytes * 1e6);
    for (const [what, [event, fields, agent = 'claude-code']] of Object.entries(events)) {
      const command = commandFor(box, agent, event);
      const sessions = Array.from({ length: ROUNDS }, () => randomUUID());
      const hook = (i) => {
        // Every few rounds it is a new session, which has had no tip yet.
        const session = sessions[i >> 2];
        const input = JSON.stringify({ session_id: session, cwd: box.root, transcript_path: transcript, ...fields(i) });
        const start = performance.now();
        spawnSync('/bin/sh', ['-c', command], { input, env: { HOME: box.home } });
        return performance.now() - start;
      };
      const times = race(ROUNDS, { node: () => once(['-e', '0']), hook });
      row(`${size} tips, ${setting}: hook on ${what}`, ratio(times.hook, times.node), ms(times.hook));
    }
  }
  await choresDone(box);
}
