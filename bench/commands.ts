// Each command as a whole process, against `node -e 0` and, if PEER_TIPS names it, the original CLI.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DOWNLOADS } from '../test/support/editorInstall';
import { SHARED } from '../test/support/folders';
import { CLI, sandbox } from '../test/support/project';
import { ms, once, peakMemory, race, ratio, row } from './measure';

/** Each round has a task of its own, so that no answer is warm from the round before. */
export const TASKS = [
  'the compose stack says port is already allocated',
  'terraform cannot acquire the state lock',
  'add an index to the events table without blocking writers',
  'pods go into CrashLoopBackOff after the rollout',
  'nginx rejects large uploads',
  'helm upgrade says another operation is in progress',
  'renew the TLS certificate',
];

export function makeStore(folder, size) {
  execFileSync(process.execPath, [join(SHARED, 'tools/make-store.mjs'), folder, String(size), '7']);
}

export function benchCommands(size) {
  const box = sandbox();
  makeStore(box.store, size);
  const peerStore = join(box.home, 'peer');
  cpSync(box.store, peerStore, { recursive: true });
  const ids = readdirSync(box.store).map((name) => name.replace('.yaml', ''));
  const options = { cwd: box.root, env: box.env };
  row(`${size} tips: the first command, which builds the cache`, ms(once([CLI, 'inject', 'docker'], options)));
  const commands = {
    query: (i) => ['query', TASKS[i]],
    inject: (i) => ['inject', TASKS[i]],
    list: () => ['list'],
    health: () => ['health'],
    feedback: (i) => ['feedback', ids[i], 'success'],
  };
  for (const [name, args] of Object.entries(commands)) {
    const peer =
      process.env.PEER_TIPS &&
      ((i) => once([process.env.PEER_TIPS, ...args(i)], { cwd: box.home, env: { ...box.env, TIPS_DIR: peerStore } }));
    const times = race(TASKS.length, { node: () => once(['-e', '0']), ours: (i) => once([CLI, ...args(i)], options) });
    const faster = peer ? `, ${ratio(race(3, { peer }).peer, times.ours)} the original's speed` : '';
    row(
      `${size} tips: ${name}, against \`node -e 0\``,
      ratio(times.ours, times.node),
      `${ms(times.ours)}, ${peakMemory([CLI, ...args(0)], options)} MB${faster}`,
    );
  }
  const model = join(DOWNLOADS, 'model');
  if (size !== 1000 || !existsSync(model)) return;
  box.tips('model', 'download', '--from', model);
  row(`${size} tips: reindex with the local model`, ms(once([CLI, 'reindex'], options)));
  const { meaning } = race(TASKS.length, { meaning: (i) => once([CLI, 'query', TASKS[i]], options) });
  row(`${size} tips: query with the local model`, ms(meaning), `${peakMemory([CLI, 'query', TASKS[0]], options)} MB`);
}
