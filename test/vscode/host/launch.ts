// Runs a module inside an extension host, by default this folder's mocha suite, and gives the results it wrote.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { format } from 'node:util';
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { startEditor } from '../../support/editor';
import { DOWNLOADS } from '../../support/editorInstall';
import { ROOT, tempFolder } from '../../support/folders';

const WORKBENCH_NOISE =
  /Ignoring fetching|Creating a socket|connection token|Creation of workbench|vsda|reconnection-grace|Service Worker|builtin extensions/;
const PATIENCE_MS = 300_000;

/** `desktop` is the path of a downloaded VS Code. Without it the suite runs in code-server. */
export async function runInHost(desktop, entry = join(__dirname, 'suite.ts'), variables = {}) {
  const suite = join(DOWNLOADS, 'host-suite.js');
  await build({
    entryPoints: [entry],
    outfile: suite,
    bundle: true,
    platform: 'node',
    packages: 'external',
  });
  const [home, folder] = [tempFolder(), tempFolder()];
  const env = {
    HOME: home,
    USERPROFILE: home,
    TIPS_HOME: join(home, 'tips-home'),
    TEST_RESULTS: join(home, 'results.json'),
    ...variables,
  };
  await (desktop ? inDesktop : inCodeServer)({ desktop, suite, folder, env });
  if (!existsSync(env.TEST_RESULTS)) throw new Error('The suite in the extension host did not finish.');
  return JSON.parse(readFileSync(env.TEST_RESULTS, 'utf8'));
}

function inDesktop({ desktop, suite, folder, env }) {
  // Variables that move an agent's folder would lead the extension to this machine's real sessions.
  const moved = Object.keys(process.env).filter((name) =>
    /^(?:CLAUDE|CODEX|COPILOT|GEMINI|CLINE|PI|GPTME|TIPS|OPENAI|OPENROUTER)_|^XDG_(?:CONFIG|DATA)_HOME$|APPDATA$/.test(
      name,
    ),
  );
  return runTests({
    vscodeExecutablePath: desktop,
    extensionDevelopmentPath: ROOT,
    extensionTestsPath: suite,
    extensionTestsEnv: { ...Object.fromEntries(moved.map((name) => [name, undefined])), ...env },
    launchArgs: [folder, '--disable-extensions', '--user-data-dir', tempFolder()],
  }).catch(() => undefined); // Failures are counted from the results file.
}

async function inCodeServer({ suite, folder, env }) {
  const editor = await startEditor({ home: env.HOME, install: [], env });
  try {
    let finish;
    const finished = new Promise((resolve) => (finish = resolve));
    await editor.page.exposeFunction('codeAutomationExit', finish);
    await editor.page.exposeFunction(
      'codeAutomationLog',
      (_level, args) => WORKBENCH_NOISE.test(format(...args)) || console.log(format(...args)),
    );
    const remote = (path) => `vscode-remote://${editor.host}${path}`;
    const payload = [
      ['extensionDevelopmentPath', remote(ROOT)],
      ['extensionTestsPath', remote(suite)],
      ['skipWelcome', 'true'],
    ];
    await editor.open({ folder, payload: JSON.stringify(payload) });
    setTimeout(finish, PATIENCE_MS).unref();
    await finished;
  } finally {
    await editor.close();
  }
}
