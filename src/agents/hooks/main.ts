// `hook.js HOME AGENT EVENT`, with the agent's payload on standard input. Whatever happens, it exits 0 and soon.
import { spawn } from 'node:child_process';
import { writeSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { callFile, noteCall, noteFault, type Chore } from '../../core/project/delivery/chores';
import { connectedAt, type Site } from '../../core/project/delivery/connections';
import { respond } from '../../core/project/delivery/respond';
import { describeError } from '../../core/text/problem';
import { redact } from '../../core/text/redact';
import { CLIENTS } from '../clients';
import { callerOf, eventFrom, foldersIn } from './event';
import { readPayload } from './input';

/** Below the shortest timeout that we ask of any agent. */
const LIMIT_MS = 2500;

async function main([home = '', agent = '', eventName = '']: string[]): Promise<void> {
  const owner = CLIENTS.find(({ name }) => name === agent);
  const moment = owner?.events[eventName];
  // The installed command turns any ending into 0, and of this signal alone a shell prints no report.
  const payload = await readPayload(() => process.kill(process.pid, 'SIGINT'));
  if (!owner || !moment || !payload) return;
  let site: Site | undefined;
  for (const folder of foldersIn(payload, process.env)) site ??= connectedAt(home, folder, agent, homedir());
  if (!site) return;
  const caller = callerOf(owner, payload);
  noteCall(site.state, caller.name, eventName);
  try {
    const event = eventFrom(caller, moment, payload);
    const answer = event && (await respond(site, event, (chore) => startChore(site, chore)));
    if (answer && Object.values(answer).some(Boolean)) writeSync(1, JSON.stringify(caller.reply(eventName, answer)));
  } catch (error) {
    noteFault(callFile(site.state, caller.name, 'fault'), redact(describeError(error)));
  }
}

function startChore({ home, checkout }: Site, chore: Chore): void {
  const args = [join(__dirname, 'chores.js'), home, checkout.main, checkout.top, chore];
  // Not in the project: on Windows a folder can't be removed while a process is in it.
  const options = { cwd: home, detached: true, stdio: 'ignore', windowsHide: true } as const;
  spawn(process.execPath, args, options).on('error', exit).unref();
}

function exit(): never {
  process.exit(0);
}

process.on('uncaughtException', exit);
setTimeout(exit, LIMIT_MS);
main(process.argv.slice(2)).then(exit, exit);
