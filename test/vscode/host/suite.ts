import { writeFileSync } from 'node:fs';
import { Mocha } from 'mocha';

/** The entry point that VS Code calls. */
export async function run() {
  const mocha = new Mocha({ timeout: 60_000, slow: 5000, color: false });
  // The tests are bundled into this file, so mocha has none to load and must be told to set up its globals.
  mocha.suite.emit('pre-require', globalThis, 'host', mocha);
  await import('./extension.test');
  const stats = await new Promise((resolve) => {
    const runner = mocha.run(() => resolve(runner.stats));
  });
  writeFileSync(process.env.TEST_RESULTS, JSON.stringify(stats));
}
