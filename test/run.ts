// `npm test`: the unit and CLI tests, then the suites that run in real VS Code.
import { execSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { Mocha } from 'mocha';
import { chromiumPath, codeServer, desktopVsCode } from './support/editorInstall';
import { ROOT } from './support/folders';
import { runInHost } from './vscode/host/launch';

const testsIn = (...folders) =>
  folders
    .map((name) => join(ROOT, 'test', name))
    .flatMap((folder) =>
      readdirSync(folder, { recursive: true })
        .filter((file) => file.endsWith('.test.ts'))
        .sort()
        .map((file) => join(folder, file)),
    );

async function runMocha(files, timeout) {
  const mocha = new Mocha({ timeout, slow: 3000, color: process.stdout.isTTY });
  for (const file of files) mocha.addFile(file);
  const stats = await new Promise((resolve) => {
    const runner = mocha.run(() => resolve(runner.stats));
  });
  mocha.dispose();
  return stats;
}

/** Playwright drives code-server. Where the desktop editor has run the host suite, that is optional. */
async function* runInBrowser(optional) {
  try {
    codeServer();
    chromiumPath();
  } catch (error) {
    if (!optional) throw error;
    console.log(`Skipping the tests that drive the editor's window. ${error.message}`);
    return yield { pending: 1 };
  }
  for (const file of testsIn('vscode/ui')) {
    const stats = await runMocha([file], 150_000);
    // On a busy machine the workbench can drop a key or a click. A file's steps build on each other, so all run again.
    if (stats.failures) console.log(`Running ${relative(ROOT, file)} once more, in a new window.`);
    yield stats.failures ? { ...(await runMocha([file], 150_000)), repeated: 1 } : stats;
  }
}

async function main() {
  execSync('npm run --silent package', { cwd: ROOT, stdio: ['ignore', 'ignore', 'inherit'] });
  const desktop = await desktopVsCode();
  const totals = { passes: 0, failures: 0, pending: 0, repeated: 0 };
  const add = (stats) => Object.keys(totals).forEach((name) => (totals[name] += stats[name] ?? 0));
  for (const suite of [
    async () => add(await runMocha(testsIn('core', 'cli'), 60_000)),
    async () => add(await runInHost(desktop)),
    async () => {
      for await (const stats of runInBrowser(desktop)) add(stats);
    },
  ])
    await suite().catch((error) => add(console.error(error) ?? { failures: 1 }));
  if (totals.repeated) console.log(`${totals.repeated} of the editor's files needed a second run`);
  if (totals.pending) console.log(`${totals.pending} skipped`);
  console.log(`${totals.passes} passed, ${totals.failures} failed`);
  process.exit(totals.failures ? 1 : 0);
}

main();
