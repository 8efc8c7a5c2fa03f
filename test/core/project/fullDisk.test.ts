// The disk fills at each write of each change in turn, halfway through that write.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { exportRules } from '../../../src/agents/ruleFiles';
import { addTip } from '../../../src/core/project/curation/addTip';
import { loadCatalog } from '../../../src/core/project/store/catalog';
import {
  applyConsolidation,
  previewConsolidation,
  undoConsolidation,
} from '../../../src/core/project/curation/consolidate';
import { approveTip, dismissTip, giveFeedback, restoreTip, shareTip } from '../../../src/core/project/curation/curate';
import { learn } from '../../../src/core/project/learning/learn';
import { NO_MODELS } from '../../../src/core/project/models/models';
import { mergeStores } from '../../../src/core/project/teams/merge';
import { describeError } from '../../../src/core/text/problem';
import { sandbox } from '../../support/project';
import { story, wrongFlag } from '../../support/story';
import { treeOf } from '../../support/tree';

const TWIN = { content: 'Vacuum sqlite after a bulk delete.', effectiveness: { applied_count: 2, success_count: 2 } };
const SESSION = story(...wrongFlag());

function stocked() {
  const box = sandbox({ git: false });
  box.putTip({ id: 'one', ...TWIN, created: '2026-01-01' });
  box.putTip({ id: 'two', ...TWIN, content: 'Vacuum sqlite after a bulk delete, always.', created: '2026-01-02' });
  box.putTip({ id: 'held', content: 'Run `sudo make install`.', status: 'held' });
  box.putTip({ id: 'gone', content: 'Pin the compiler.', status: 'retired' }, '.tips/.archive');
  box.putTip({ id: 'mine', content: 'Start the queue first.' }, '.tips/local');
  box.put('.tips/local/.gitignore', '*\n');
  box.putTip({ id: 'theirs', content: 'Warm the cache before a benchmark.' }, 'other');
  box.put('AGENTS.md', '# Ours\n');
  return box;
}

const consolidate = async (project) =>
  applyConsolidation(project, (await previewConsolidation(project, NO_MODELS, 0.6)).clusters);

/** Each is the change, and what comes before it. */
const CHANGES = {
  feedback: [(project) => giveFeedback(project, 'mine', 'success')],
  add: [(project) => addTip(project, { content: 'Close the pool.' })],
  approve: [(project) => approveTip(project, 'held')],
  share: [(project) => shareTip(project, 'mine')],
  dismiss: [(project) => dismissTip(project, 'one')],
  restore: [(project) => restoreTip(project, 'gone')],
  learn: [(project) => learn(project, [{ name: 'a', text: SESSION }], { asked: false })],
  consolidate: [consolidate],
  'undo of a consolidation': [undoConsolidation, consolidate],
  merge: [(project) => mergeStores(project, [`${project.folder}/other`])],
  export: [(project) => exportRules(project, 'agents', { ids: ['one'] })],
};

async function stateOf(box) {
  const { tips, faults } = await loadCatalog(box.project());
  assert.deepEqual(faults, []);
  const files = treeOf(box.root);
  assert.deepEqual(
    Object.keys(files).filter((name) => /\.tmp$|\.lock/.test(name)),
    [],
  );
  return [
    ...tips.map(({ tip, shared }) => [tip.content, tip.status, tip.effectiveness.success_count, shared].join()).sort(),
    ...Object.keys(files).filter((name) => name.includes('.archive/')),
    files['AGENTS.md'],
  ].join('\n');
}

/** Gives how many writes were asked for, and the error if there was one. */
async function withRoomFor(room, change) {
  const { writeFileSync } = fs;
  let writes = 0;
  const full = (path) => Object.assign(new Error('ENOSPC'), { code: 'ENOSPC', syscall: 'write', path });
  fs.writeFileSync = (path, data, options) => {
    writeFileSync(path, ++writes > room ? data.slice(0, data.length >> 1) : data, options);
    if (writes > room) throw full(path);
  };
  try {
    const error = await change().then(
      () => undefined,
      (thrown) => thrown,
    );
    return { writes, error };
  } finally {
    fs.writeFileSync = writeFileSync;
  }
}

describe('a disk that fills', () => {
  for (const [name, [change, prepare]] of Object.entries(CHANGES)) {
    it(`at any write of ${name} is named, and leaves the change undone or done`, async () => {
      const attempt = async (room) => {
        const box = stocked();
        await prepare?.(box.project());
        const before = await stateOf(box);
        return { box, before, ...(await withRoomFor(room, () => change(box.project()))), after: await stateOf(box) };
      };
      const { writes, before, after: done } = await attempt(Infinity);
      assert.notEqual(done, before);
      for (let room = 0; room < writes; room++) {
        const { box, error, after } = await attempt(room);
        if (error) assert.match(describeError(error), /the disk is full/);
        // Given again after an error, a verdict would count twice.
        if (after === done && !(error && name === 'feedback')) continue;
        assert.ok(error, `write ${room}`);
        // A merge goes tip by tip, and the next one takes up the rest.
        if (name !== 'merge') assert.equal(after, before, `write ${room}`);
        await change(box.project());
        assert.equal(await stateOf(box), done, `write ${room}, and again`);
      }
    });
  }
});
