// The `tips` command for someone who has only the extension. As with the hooks' launcher, one small script in
// TIPS_HOME names the editor's runtime and this release, so it needs no Node and outlives updates.
import { existsSync, lstatSync, mkdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { cmdOpening, isWindows, quoted, writeExecutable, type Runtime } from '../../agents/connect/launcher';
import type { Project } from '../../core/project/project';

export type Place = Pick<Project, 'home' | 'machine'>;

export interface Installed {
  /** Holds the script. */
  folder: string;
  /** What terminals outside the editor still need, as a line for the user's shell. */
  pathLine?: string;
  /** Another `tips`, which is left as it is. */
  other?: string;
}

const scriptPath = (place: Place): string => join(place.home, 'bin', isWindows(place) ? 'tips.cmd' : 'tips');
/** Where a user's own programs go, on Linux and macOS. */
const linkPath = ({ machine }: Place): string => join(machine.home, '.local', 'bin', 'tips');

export function scriptText(place: Place, { node, bundles }: Runtime): string {
  const gone = 'The Trajectory Tips extension has moved or been removed. Open the editor to repair this command.';
  if (isWindows(place)) {
    return [
      ...cmdOpening({ node, bundles }, 'cli'),
      `if not exist "%cli%" (echo ${gone} 1>&2 & exit /b 1)`,
      '"%node%" "%cli%" %*',
      'exit /b %errorlevel%',
      '',
    ].join('\r\n');
  }
  return [
    '#!/bin/sh',
    `node=${quoted(node)}`,
    `cli=${quoted(posix.join(bundles, 'cli.js'))}`,
    `[ -f "$cli" ] || { echo ${quoted(gone)} >&2; exit 1; }`,
    '[ -x "$node" ] || node=node',
    'ELECTRON_RUN_AS_NODE=1 NODE_OPTIONS= exec "$node" "$cli" "$@"',
    '',
  ].join('\n');
}

function writeScript(place: Place, runtime: Runtime): void {
  writeExecutable(scriptPath(place), scriptText(place, runtime));
}

function linkState(place: Place): 'free' | 'ours' | 'taken' {
  const entry = lstatSync(linkPath(place), { throwIfNoEntry: false });
  if (!entry) return 'free';
  return entry.isSymbolicLink() && readlinkSync(linkPath(place)) === scriptPath(place) ? 'ours' : 'taken';
}

/** No shell profile and no registry key is changed: what is still needed is handed to the user. */
export function installScript(place: Place, runtime: Runtime): Installed {
  writeScript(place, runtime);
  const [folder, link] = [dirname(scriptPath(place)), linkPath(place)];
  const { PATH, Path } = place.machine.env;
  const searched = (PATH ?? Path ?? '').split(isWindows(place) ? ';' : ':').map((each) => each.replace(/[\\/]$/, ''));
  if (searched.includes(folder)) return { folder };
  if (isWindows(place)) {
    const added = `';${folder.replaceAll("'", "''")}'`;
    const pathLine = `[Environment]::SetEnvironmentVariable('Path', [Environment]::GetEnvironmentVariable('Path', 'User') + ${added}, 'User')`;
    return { folder, pathLine };
  }
  const state = linkState(place);
  if (state === 'taken') return { folder, other: link };
  if (state === 'free') {
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(scriptPath(place), link);
  }
  return searched.includes(dirname(link)) ? { folder } : { folder, pathLine: 'export PATH="$PATH:$HOME/.local/bin"' };
}

/** Points an installed script at this release, and gives its folder. */
export function followScriptUpdate(place: Place, runtime: Runtime): string | undefined {
  if (!existsSync(scriptPath(place))) return undefined;
  writeScript(place, runtime);
  return dirname(scriptPath(place));
}

export function removeScript(place: Place): void {
  if (!isWindows(place) && linkState(place) === 'ours') rmSync(linkPath(place));
  rmSync(scriptPath(place), { force: true });
}
