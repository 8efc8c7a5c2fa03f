// Finds the editor and the browser that the tests need, and installs what is missing.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ROOT } from './folders';

export const DOWNLOADS = join(ROOT, '.vscode-test');
const CODE_SERVER = 'code-server=4.114.0';

export function onPath(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}

/** Installs a package unless its `file` is already there, and gives that file's path. */
export function fromCondaForge(prefix, spec, file) {
  if (!existsSync(join(prefix, file))) {
    const conda = onPath('micromamba', 'mamba', 'conda');
    if (!conda) throw new Error(`${spec} comes from conda-forge: put micromamba, mamba or conda on the PATH`);
    console.log(`Installing ${spec} into ${prefix}`);
    execFileSync(conda, ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', spec], {
      stdio: 'inherit',
    });
  }
  return join(prefix, file);
}

/** Throws, saying what to install, where it can't be had. */
export function codeServer() {
  const prefix = process.env.CS_PREFIX ?? join(DOWNLOADS, 'code-server');
  const entry = fromCondaForge(prefix, CODE_SERVER, 'share/code-server/out/node/entry.js');
  return { bin: join(prefix, 'bin'), node: join(prefix, 'bin/node'), entry };
}

export function chromiumPath() {
  const find = () =>
    process.env.CHROMIUM ??
    onPath('chromium', 'chromium-browser', 'google-chrome') ??
    ['/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'].find((path) => existsSync(path));
  if (!find() && process.getuid?.() === 0 && onPath('apt-get')) {
    console.log('Installing Chromium');
    const options = { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
    execFileSync('apt-get', ['update', '-qq'], options);
    execFileSync(
      'apt-get',
      ['install', '-y', '-qq', '--no-install-recommends', 'chromium', 'fonts-dejavu-core'],
      options,
    );
  }
  if (!find()) throw new Error('Chromium is needed: install it, or set CHROMIUM to its path');
  return find();
}

/** The desktop VS Code, or undefined where it can't be downloaded or has no screen to open on. */
export async function desktopVsCode() {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) return undefined;
  try {
    const { downloadAndUnzipVSCode } = await import('@vscode/test-electron');
    return await downloadAndUnzipVSCode({ cachePath: DOWNLOADS, timeout: 10_000 });
  } catch {
    return undefined;
  }
}
