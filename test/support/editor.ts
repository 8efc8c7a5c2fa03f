// The real VS Code workbench and extension host: code-server on loopback, shown in Chromium.
import { execFileSync, spawn } from 'node:child_process';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { name, version } from '../../package.json';
import { chromiumPath, codeServer } from './editorInstall';
import { put, ROOT, tempFolder } from './folders';

export const VSIX = join(ROOT, `${name}-${version}.vsix`);

const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.tips.enabled': false,
  'workbench.enableExperiments': false,
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'typescript.disableAutomaticTypeAcquisition': true,
  'remote.autoForwardPorts': false,
  'git.openRepositoryInParentFolders': 'never',
  'editor.minimap.enabled': false,
};

/** Starts an editor with an empty profile. `env` is added to an environment that holds nothing of this machine's. */
export async function startEditor({
  home = tempFolder(),
  install = [VSIX],
  trusted = true,
  env = {},
  settings = {},
} = {}) {
  const { bin, node, entry } = codeServer();
  const profile = tempFolder();
  put(profile, 'data/User/settings.json', JSON.stringify({ ...QUIET_SETTINGS, ...settings }));
  const options = {
    env: { HOME: home, PATH: `${bin}:/usr/bin:/bin`, SHELL: '/bin/bash', EXTENSIONS_GALLERY: '{}', ...env },
  };
  const extensions = join(profile, 'extensions');
  const base = [entry, '--user-data-dir', join(profile, 'data'), '--extensions-dir', extensions];
  for (const vsix of install) execFileSync(node, [...base, '--install-extension', vsix], options);

  const flags = [
    '--auth',
    'none',
    '--bind-addr',
    '127.0.0.1:0',
    '--disable-telemetry',
    '--disable-update-check',
    '--disable-proxy',
  ];
  const server = spawn(node, [...base, ...flags, ...(trusted ? ['--disable-workspace-trust'] : [])], {
    ...options,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const kill = () => server.exitCode === null && !server.signalCode && process.kill(-server.pid, 'SIGKILL');
  process.prependListener('exit', kill);
  const host = await new Promise((resolve, reject) => {
    let printed = '';
    server.stdout.on('data', (chunk) => {
      const address = /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec((printed += chunk))?.[1];
      if (address) resolve(address);
    });
    server.on('exit', () => reject(new Error(`code-server stopped: ${printed}`)));
  });

  const offline = [
    '--disable-quic',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  ];
  const browser = await chromium.launch({
    executablePath: chromiumPath(),
    args: ['--disable-gpu', '--no-first-run', ...offline],
  });
  const context = await browser.newContext({
    permissions: ['clipboard-read', 'clipboard-write'],
    viewport: { width: 1280, height: 800 },
  });
  const page = await context.newPage();
  return {
    host,
    page,
    extensions,
    open: (query) => page.goto(`http://${host}/?${new URLSearchParams(query)}`),
    async close() {
      await browser.close();
      process.off('exit', kill);
      kill();
    },
  };
}
