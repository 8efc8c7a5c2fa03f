// Where VS Code and its relatives keep what their extensions write.
import { dirname, join, resolve } from 'node:path';
import { asObject, asString, parseJson } from '../../text/json';
import { pathOfUri } from '../fileUri';
import { readIndex } from './disk';
import type { Machine } from './place';

const EDITORS = ['Code', 'Code - Insiders', 'Code - OSS', 'VSCodium', 'Cursor', 'Windsurf'];
const SERVERS = ['.vscode-server', '.vscode-server-insiders', '.vscode-remote', '.vscodium-server', '.cursor-server'];

function settingsFolder({ home, platform, env }: Machine): string {
  if (env.VSCODE_APPDATA) return env.VSCODE_APPDATA;
  if (platform === 'win32') return env.APPDATA || join(home, 'AppData', 'Roaming');
  if (platform === 'darwin') return join(home, 'Library', 'Application Support');
  return env.XDG_CONFIG_HOME || join(home, '.config');
}

export function userFolders(machine: Machine): string[] {
  const { home, env } = machine;
  return [
    ...EDITORS.map((name) => join(settingsFolder(machine), name)),
    ...SERVERS.map((name) => join(home, name, 'data')),
    ...(env.VSCODE_AGENT_FOLDER ? [join(env.VSCODE_AGENT_FOLDER, 'data')] : []),
    ...(env.VSCODE_PORTABLE ? [join(env.VSCODE_PORTABLE, 'user-data')] : []),
  ].map((folder) => join(folder, 'User'));
}

/**
 * The folders of the window that a `workspaceStorage` entry belongs to. A remote window gives none, as its paths are
 * another machine's. Undefined where the entry doesn't say, as on a remote host.
 */
export async function foldersOfWindow(storage: string): Promise<string[] | undefined> {
  const { folder, workspace } = asObject(parseJson(await readIndex(join(storage, 'workspace.json'))));
  const uri = asString(folder ?? workspace);
  if (!uri) return undefined;
  if (!uri.startsWith('file://')) return [];
  const path = pathOfUri(uri);
  if (folder) return [path];
  // A workspace file may hold comments, so it is searched and not parsed.
  const list = /"folders"\s*:\s*\[([^\]]*)/.exec(await readIndex(path))?.[1] ?? '';
  return [...list.matchAll(/"(?:path|uri)"\s*:\s*("(?:[^"\\]|\\.)*")/g)].map(([, quoted = '']) =>
    resolve(dirname(path), pathOfUri(asString(parseJson(quoted)))),
  );
}
