// `tips merge` as a whole process, for two stores that share half of their tips. Ten times the tips should cost about
// ten times as much.
import { cpSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { tempFolder } from '../test/support/folders';
import { CLI, sandbox } from '../test/support/project';
import { makeStore } from './commands';
import { median, ms, once, ratio, row } from './measure';

const ROUNDS = 3;

/** Of the other store's tips, a quarter are ours with more feedback, a quarter ours under other ids, and half are new. */
function twoStores(size) {
  const [ours, theirs] = [tempFolder(), tempFolder()];
  makeStore(ours, size * 1.5);
  readdirSync(ours).forEach((name, i) => {
    if (i % 3 === 0) return renameSync(join(ours, name), join(theirs, name));
    if (i % 3 === 1) return;
    const tip = parse(readFileSync(join(ours, name), 'utf8'));
    const changes = i % 2 ? { id: `${tip.id}-twin` } : { effectiveness: { applied_count: 100, success_count: 90 } };
    writeFileSync(join(theirs, name), stringify({ ...tip, ...changes }));
  });
  return { ours, theirs };
}

function timesFor(size) {
  const { ours, theirs } = twoStores(size);
  const rounds = Array.from({ length: ROUNDS }, () => {
    const box = sandbox();
    cpSync(ours, box.store, { recursive: true });
    const run = (...args) => once([CLI, ...args], { cwd: box.root, env: box.env });
    run('list', '--stats');
    const times = {
      preview: run('merge', theirs, '--dry-run'),
      merge: run('merge', theirs, '--yes'),
      'second merge': run('merge', theirs, '--yes'),
    };
    rmSync(box.root, { recursive: true });
    return times;
  });
  return Object.fromEntries(Object.keys(rounds[0]).map((name) => [name, median(rounds.map((times) => times[name]))]));
}

export function benchTeams() {
  const [small, large] = [1000, 10_000].map(timesFor);
  for (const name of Object.keys(large))
    row(
      `10000 tips into 10000: ${name}`,
      ms(large[name]),
      `${ratio(large[name], small[name])} the ${ms(small[name])} at 1000`,
    );
}
