// The compaction pass as a whole process, at two sizes of store, and what notes cost a query.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { putAll, threeChanges, threeViews } from '../test/support/histories';
import { CLI, sandbox } from '../test/support/project';
import { makeStore, TASKS } from './commands';
import { ms, once, race, ratio, row } from './measure';

const SIZES = [1000, 10_000];

function timesAt(size) {
  const [plain, noted] = [sandbox(), sandbox()];
  const run = (box, ...args) => once([CLI, ...args], { cwd: box.root, env: box.env });
  for (const box of [plain, noted]) makeStore(box.store, size);
  noted.tips('import', ...putAll(noted, [...threeChanges(), ...threeViews()]));
  for (const box of [plain, noted]) run(box, 'inject', 'docker');
  const passes = race(5, {
    node: () => once(['-e', '0']),
    whole() {
      for (const folder of [join(noted.store, 'local/notes'), join(noted.project().state, 'topics')])
        rmSync(folder, { recursive: true, force: true });
      return run(noted, 'compact');
    },
    idle: () => run(noted, 'compact'),
  });
  row(`${size} tips: compact, writing every note`, ms(passes.whole), `${noted.json('compact').topics} topics`);
  row(`${size} tips: compact, with nothing new`, ms(passes.idle));
  for (const command of ['query', 'inject']) {
    const times = race(TASKS.length, {
      without: (i) => run(plain, command, TASKS[i]),
      with: (i) => run(noted, command, TASKS[i]),
    });
    row(`${size} tips: ${command} with notes, against none`, ratio(times.with, times.without), ms(times.with));
  }
  return passes;
}

export function benchTopics() {
  const [small, large] = SIZES.map(timesAt);
  const net = ratio(large.whole - large.node, small.whole - small.node);
  row('compact: ten times the tips', ratio(large.whole, small.whole), `${net} without Node's start`);
}
