// What the extension costs a window in which nobody uses it: its activation, and an idle minute.
import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startEditor } from '../test/support/editor';
import { openWindow } from '../test/support/workbench';
import { median, ms, row } from './measure';
import { stocked } from './wide';

const STARTS = 7;
const IDLE_MS = 60_000;

/** Takes the place of the installed entry point, and times loading it and its `activate`. */
const stopwatch = (log) => `
let spent = 0;
const timed = (work) => {
  const start = performance.now();
  const result = work();
  spent += performance.now() - start;
  return result;
};
const real = timed(() => require('./timed.js'));
exports.activate = (context) => {
  timed(() => real.activate(context));
  require('node:fs').appendFileSync(${JSON.stringify(log)}, spent + '\\n');
};`;

/** The figure in Show Running Extensions also counts what the host does for others meanwhile, so it has a baseline. */
export async function benchActivation(tips, sessions) {
  const { box } = stocked(tips, sessions);
  box.tips('scan', '--yes');
  const { editor, page, ui } = await openWindow(box);
  const installed = readdirSync(editor.extensions).find((name) => name.includes('trajectory-tips'));
  const [dist, log] = [join(editor.extensions, installed, 'dist'), join(box.home, 'activations')];
  const entry = page.locator('.runtime-extensions-editor .extension', { hasText: 'Trajectory Tips' });
  const reportedWith = async (code) => {
    writeFileSync(join(dist, 'extension.js'), code);
    const times = [];
    for (let start = 0; start < STARTS; start++) {
      await ui.run('View: Close All Editors');
      await page.reload();
      await page.waitForTimeout(5000);
      await ui.run('Developer: Show Running Extensions');
      times.push(Number(/(\d+)ms/.exec(await entry.locator('.activation-time').textContent())[1]));
    }
    return median(times);
  };
  try {
    renameSync(join(dist, 'extension.js'), join(dist, 'timed.js'));
    const [ours, empty] = [await reportedWith(stopwatch(log)), await reportedWith('exports.activate = () => {};')];
    const spent = readFileSync(log, 'utf8').trim().split('\n').map(Number);
    row(`editor, ${tips} tips: loading and activation`, ms(median(spent)), `at most ${ms(Math.max(...spent))}`);
    row(`editor, ${tips} tips: the same, as VS Code reports it`, ms(ours), `${ms(empty)} for an empty extension`);
  } finally {
    await editor.close();
  }
}

/** Beside a window without the extension, since the host is never still by itself. */
export async function benchIdle(tips, sessions) {
  const idle = async (options) => {
    const { box } = stocked(tips, sessions);
    box.tips('scan', '--yes');
    const editor = await startEditor({ ...options, home: box.home, env: { TIPS_HOME: box.env.TIPS_HOME } });
    await editor.open({ folder: box.root });
    await editor.page.waitForTimeout(IDLE_MS / 2);
    const before = cpuOf(box.home);
    await editor.page.waitForTimeout(IDLE_MS);
    const used = cpuOf(box.home) - before;
    await editor.close();
    return used;
  };
  const [ours, bare] = await Promise.all([idle({}), idle({ install: [] })]);
  row(`editor, ${tips} tips: the host's CPU in an idle minute`, ms(ours), `${ms(bare)} without the extension`);
}

/** In milliseconds, over all threads of the extension host of the editor with this HOME. Linux only. */
function cpuOf(home) {
  const read = (pid, name) => readFileSync(`/proc/${pid}/${name}`, 'utf8');
  const isHost = (pid) => {
    try {
      return read(pid, 'cmdline').includes('extensionHost') && read(pid, 'environ').includes(`HOME=${home}\0`);
    } catch {
      return false;
    }
  };
  const host = readdirSync('/proc').find(isHost);
  const [user, system] = read(host, 'stat').split(') ')[1].split(' ').slice(11, 13).map(Number);
  return 10 * (user + system);
}
