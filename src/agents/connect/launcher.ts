// An agent's settings name a small script in TIPS_HOME, and only that script names Node and this release. So a hook's
// command outlives updates, which matters: Codex and Gemini CLI ask for approval again whenever it changes.
import { existsSync } from 'node:fs';
import { dirname, join, posix, win32 } from 'node:path';
import type { Project } from '../../core/project/project';
import { ensurePrivateFolder, readIfPresent, writeAtomically } from '../../core/system/files';
import { Problem } from '../../core/text/problem';

/** What runs the hooks: Node, or the editor as Node, and the folder of our bundles. */
export interface Runtime {
  node: string;
  bundles: string;
}

type Place = Pick<Project, 'home' | 'machine'>;

/** In every command of ours, and so how our entries are known among the user's. */
export const LAUNCHER_NAME = 'trajectory-tips-hook';

export const thisRuntime = (): Runtime => ({ node: process.execPath, bundles: __dirname });
export const isWindows = ({ machine }: Place): boolean => machine.platform === 'win32';

function launcherPath(place: Place): string {
  return isWindows(place)
    ? win32.join(place.home, 'bin', `${LAUNCHER_NAME}.cmd`)
    : posix.join(place.home, 'bin', `${LAUNCHER_NAME}.sh`);
}

export const quoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** It exits 0 even with the script gone. On Windows it reads the same to cmd and to PowerShell. */
export function hookCommand(place: Place, agent: string, event: string): string {
  const path = launcherPath(place);
  if (!isWindows(place)) return `/bin/sh ${quoted(path)} ${agent} ${event} 2>/dev/null || true`;
  // PowerShell expands some of these within quotes, and drops the quotes that protect the others from cmd.
  const [unsafe] = /[%$`&^]/.exec(path) ?? [];
  if (unsafe)
    throw new Problem(
      `A hook can't be run from ${place.home}, which has a "${unsafe}". Set TIPS_HOME to a plainer folder.`,
    );
  return `cmd /d /c if exist "${path}" call "${path}" ${agent} ${event}`;
}

/** The first lines of a cmd script. They set `%node%`, and a variable with the bundle's name to its path. */
export function cmdOpening({ node, bundles }: Runtime, bundle: string): string[] {
  const [program, path] = [node, win32.join(bundles, `${bundle}.js`)].map((each) => each.replaceAll('%', '%%'));
  return [
    '@echo off',
    'setlocal',
    'set ELECTRON_RUN_AS_NODE=1',
    'set NODE_OPTIONS=',
    ...(/[^ -~]/.test(`${program}${path}`) ? ['chcp 65001 >nul'] : []),
    `set "node=${program}"`,
    `set "${bundle}=${path}"`,
    'if not exist "%node%" set node=node',
  ];
}

export function launcherText(place: Place, { node, bundles }: Runtime): string {
  if (isWindows(place)) {
    return [
      ...cmdOpening({ node, bundles }, 'hook'),
      'if exist "%hook%" "%node%" "%hook%" "%~dp0.." %* 2>nul',
      'exit /b 0',
      '',
    ].join('\r\n');
  }
  return [
    `node=${quoted(node)}`,
    `hook=${quoted(join(bundles, 'hook.js'))}`,
    '[ -f "$hook" ] || exit 0',
    '[ -x "$node" ] || node=node',
    `ELECTRON_RUN_AS_NODE=1 NODE_OPTIONS= exec "$node" "$hook" ${quoted(place.home)} "$@"`,
    '',
  ].join('\n');
}

export function writeLauncher(place: Place, runtime: Runtime): void {
  writeExecutable(launcherPath(place), launcherText(place, runtime));
}

export function writeExecutable(path: string, text: string): void {
  if (readIfPresent(path) === text) return;
  ensurePrivateFolder(dirname(path));
  writeAtomically(path, text, { mode: 0o700 });
}

/** The hook that the script runs, where both are still there. */
export function launchedHook(place: Place): string | undefined {
  const [, forSh, forCmd] = /^hook='(.*)'$|^set "hook=(.*)"/m.exec(readIfPresent(launcherPath(place)) ?? '') ?? [];
  const hook = forSh?.replaceAll(`'\\''`, "'") ?? forCmd?.replaceAll('%%', '%');
  return hook && existsSync(hook) ? hook : undefined;
}

/** After an update, points the script at this release. One that runs another living install, as the CLI's, is left. */
export function followUpdate(place: Place, runtime: Runtime): void {
  const hook = launchedHook(place);
  const installFolder = (bundles: string): string => dirname(dirname(bundles));
  if (existsSync(launcherPath(place)) && (!hook || installFolder(dirname(hook)) === installFolder(runtime.bundles)))
    writeLauncher(place, runtime);
}
