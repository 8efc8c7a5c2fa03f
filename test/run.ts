// `npm test`: the unit and CLI tests, then the suites that run in real VS Code.
import { execSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Mocha } from 'mocha';
import { chromiumPath, codeServer, desktopVsCode } from './support/editorInstall';
import { ROOT } from './support/folders';
import { runInHost } from './vscode/host/launch';

function runMocha(folders, timeout) {
  const mocha = new Mocha({ timeout, slow: 3000, color: process.stdout.isTTY });
  for (const folder of folders.map((name) => join(ROOT, 'test', name))) {
    const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.test.ts'));
    for (const file of files.sort()) mocha.addFile(join(folder, file));
  }
  return new Promise((resolve) => {
    const runner = mocha.run(() => resolve(runner.stats));
  });
}

/** Playwright drives code-server. Where the desktop editor has run the host suite, that is optional. */
function runInBrowser(optional) {
  try {
    codeServer();
    chromiumPath();
  } catch (error) {
    if (!optional) throw error;
    console.log(`Skipping the tests that drive the editor's window. ${error.message}`);
    return { pending: 1 };
  }
  return runMocha(['vscode/ui'], 150_000);
}

async function main() {
  execSync('npm run --silent package', { cwd: ROOT, stdio: ['ignore', 'ignore', 'inherit'] });
  const desktop = await desktopVsCode();
  const totals = { passes: 0, failures: 0, pending: 0 };
  for (const suite of [
    () => runMocha(['core', 'cli'], 60_000),
    () => runInHost(desktop),
    () => runInBrowser(desktop),
  ]) {
    const stats = await Promise.resolve()
      .then(suite)
      .catch((error) => console.error(error) ?? { failures: 1 });
    for (const name of Object.keys(totals)) totals[name] += stats[name] ?? 0;
  }
  if (totals.pending) console.log(`${totals.pending} skipped`);
  console.log(`${totals.passes} passed, ${totals.failures} failed`);
  process.exit(totals.failures ? 1 : 0);
}

main();
