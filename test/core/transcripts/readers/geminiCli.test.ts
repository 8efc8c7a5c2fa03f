import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { LOOK_AHEAD } from '../../../../src/core/learning/moment';
import { digest } from '../../../../src/core/project/learning/digest';
import { readSession } from '../../../../src/core/transcripts/read';
import { REWIND_REACH } from '../../../../src/core/transcripts/readers/shared/rewind';
import { told } from '../../../fixtures/transcripts/story';
import { geminiHeader, geminiRun } from '../../../fixtures/transcripts/terminalAgents';
import { jsonLines, put, tempFolder } from '../../../support/folders';

const read = (...records) => readSession({ name: 'sample', text: jsonLines([geminiHeader, ...records]) });
const stepsOf = async (...records) => (await read(...records)).steps.map(told);
const run = (id, command = `echo ${id}`) => geminiRun(id, command, 'success', { output: 'Output: ok' });
const asks = (id, content) => ({ id, type: 'user', content });
const plain = (value) => JSON.parse(JSON.stringify(value));

describe("Gemini CLI's rewinds", () => {
  it('take back a message and all after it, but not the tokens', async () => {
    const { steps, tokens } = await read(run('b'), run('c'), run('d'), { $rewindTo: 'c' }, run('d', 'pwd'));
    assert.deepEqual(steps.map(told), ['echo b → succeeded: ok', 'pwd → succeeded: ok']);
    assert.deepEqual([steps.map(({ index }) => index), tokens.input], [[1, 2], 40]);
  });

  it('take back the task with the first prompt', async () =>
    assert.equal((await read(asks('u', 'Old'), { $rewindTo: 'u' }, asks('v', 'New'))).task, 'New'));

  it('leave every step when they reach back to one that may have been judged', async () => {
    assert.ok(REWIND_REACH <= LOOK_AHEAD);
    const runs = Array.from({ length: REWIND_REACH + 1 }, (_, i) => run(`m${i}`));
    assert.equal((await stepsOf(...runs, { $rewindTo: 'm0' })).length, runs.length);
    assert.equal((await stepsOf(...runs, { $rewindTo: 'm1' }, { $rewindTo: 'm0' })).length, 1);
  });

  it('give the same in appends as read whole', async () => {
    const undated = '2026-01-01T00:00:00.000Z';
    const turns = fc.array(fc.tuple(fc.integer({ min: 1, max: 60 }), fc.nat(50)), { minLength: 1, maxLength: 6 });
    const property = fc.asyncProperty(turns, async (list) => {
      const path = put(tempFolder(), 'session.jsonl', jsonLines([geminiHeader]));
      const progressFile = join(tempFolder(), 'progress.json');
      let count = 0;
      for (const [added, back] of list) {
        const runs = Array.from({ length: added }, () => run(`m${count++}`));
        for (const records of [runs, [{ $rewindTo: `m${count - back}` }]]) {
          appendFileSync(path, jsonLines(records));
          const found = await digest(path, { undated, progressFile });
          assert.deepEqual(plain(found), plain(await digest(path, { undated })));
          assert.equal(found.tally.calls, (await readSession(path)).steps.length);
        }
      }
    });
    await fc.assert(property, { seed: 2, numRuns: 15 });
  });
});

describe("Gemini CLI's patches", () => {
  const answer = (id, response) => ({ functionResponse: { id, response } });
  const update = (id, ...result) => ({ id, toolCalls: [{ id, result }] });

  it('fill in a result and a reply that are missing', async () => {
    const updates = [
      {
        ...update('b', answer('x', { output: 'Another' }), answer('b', { error: 'No shell' })),
        content: [{ text: 'Oh' }],
      },
    ];
    assert.deepEqual(await stepsOf(geminiRun('b', 'make', 'executing'), { $patch: { updates } }), [
      'make → failed: No shell',
      'reply: Oh',
    ]);
  });

  it('neither mask a result nor remove a call that was summarised', async () => {
    const patch = { updates: [update('b', answer('b', { output: 'masked' }))], removeIds: ['c'] };
    assert.deepEqual(await stepsOf(run('b'), run('c'), { $patch: patch }), await stepsOf(run('b'), run('c')));
  });
});
