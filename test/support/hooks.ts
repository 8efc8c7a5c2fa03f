// Fires the hooks that `tips connect` installed, as an agent would: the command from its settings, through a shell.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { CLIENTS } from '../../src/agents/clients';
import { readDeliveries } from '../../src/core/evidence/deliveries';
import { isUnderway } from '../../src/core/project/delivery/chores';
import { eventually } from './project';

let sessions = 0;

export function commandFor(box, agent, event, file = join(box.root, CLIENTS.find(({ name }) => name === agent).file)) {
  const entry = parse(readFileSync(file, 'utf8')).hooks[event].at(-1);
  return (entry.hooks?.[0] ?? entry).command;
}

/** One session of a connected agent. Each call gives the parsed reply, or undefined for none. */
export function agentSession(box, agent = 'claude-code', common = {}, env = {}) {
  const id = `live-${process.pid}-${++sessions}`;
  const options = { cwd: box.root, env: { HOME: box.home, PATH: '/nowhere', ...env }, encoding: 'utf8' };
  const payloadOf = (event, fields) =>
    JSON.stringify({ session_id: id, cwd: box.root, hook_event_name: event, ...common, ...fields });
  const replyOf = (stdout) => (stdout ? JSON.parse(stdout) : undefined);
  const session = {
    id,
    fire(event, fields = {}) {
      const input = payloadOf(event, fields);
      const { status, stdout, stderr } = spawnSync('/bin/sh', ['-c', commandFor(box, agent, event)], {
        ...options,
        input,
      });
      assert.deepEqual([status, stderr], [0, '']);
      return replyOf(stdout);
    },
    /** Without `input`, standard input is left open with nothing on it. */
    launch(event, input) {
      const child = spawn('/bin/sh', ['-c', commandFor(box, agent, event)], options);
      child.stdin.on('error', () => undefined);
      if (input) child.stdin.write(typeof input === 'string' ? input : payloadOf(event, input));
      let stdout = '';
      child.stdout.on('data', (chunk) => (stdout += chunk));
      return new Promise((resolve) => child.on('close', (status) => resolve({ status, reply: replyOf(stdout) })));
    },
    told: (event, fields) => session.fire(event, fields)?.hookSpecificOutput?.additionalContext ?? '',
    start: (source = 'startup') => session.told('SessionStart', { source }),
    prompt: (prompt) => session.told('UserPromptSubmit', { prompt }),
    fails: (command, error, more) =>
      session.told('PostToolUseFailure', { ...bash(command), error: `Exit code 1\n${error}`, ...more }),
    passes: (command, stdout = '') => session.told('PostToolUse', { ...bash(command), tool_response: { stdout } }),
  };
  return session;
}

let calls = 0;
export const bash = (command) => ({
  tool_name: 'Bash',
  tool_input: { command },
  tool_use_id: `toolu_${process.pid}_call_${++calls}`,
});

export const deliveries = (box) => readDeliveries(box.project().state);

/** Waits for the background process that a hook has started. */
export const choresDone = (box) =>
  eventually(() => !['learn', 'refresh'].some((chore) => isUnderway(box.project().state, chore)));
