// Runs inside the extension host, and notes its longest stall while the extension works.
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';

async function longestStall(work) {
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  await work();
  await sleep(1500);
  delays.disable();
  return delays.max / 1e6;
}

export async function run() {
  const command = (name, ...args) => vscode.commands.executeCommand(`trajectoryTips.${name}`, ...args);
  await vscode.extensions.getExtension('trajectory-tips.vscode-trajectory-tips').activate();
  await command('tips.focus');
  // The editor's own extensions are still starting.
  await sleep(8000);
  const idle = await longestStall(() => sleep(2000));
  const uris = JSON.parse(process.env.BENCH_FOLDERS).map((path) => vscode.Uri.file(path));
  const importing = await longestStall(() => command('extract', uris[0], uris));
  cpSync(process.env.BENCH_STORE, join(vscode.workspace.workspaceFolders[0].uri.fsPath, '.tips'), { recursive: true });
  await sleep(15_000);
  cpSync(
    join(process.env.BENCH_STORE, '../extra.yaml'),
    join(vscode.workspace.workspaceFolders[0].uri.fsPath, '.tips/extra.yaml'),
  );
  const refreshing = await longestStall(() => command('refresh'));
  writeFileSync(process.env.TEST_RESULTS, JSON.stringify({ idle, importing, refreshing }));
}
