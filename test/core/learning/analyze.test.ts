import assert from 'node:assert/strict';
import { classifyThought } from '../../../src/core/learning/analysis/thoughts';
import { analyzeSession } from '../../../src/core/project/sessions/analyzeSession';
import { edits, fails, passes, says, story, uses, wrongFlag } from '../../support/story';

const analyze = (...steps) => analyzeSession({ name: 'session', text: story(...steps) });
const reads = (path) => uses('Read', { file_path: path }, 'text');

describe('analysing a session', () => {
  it('tells the five types of thought', () => {
    const thoughts = {
      analytical: 'The cart total is computed in two places.',
      planning: "I'll move it into one function.",
      validation: 'Let me verify that with the tests.',
      reflection: 'It turns out that rounding was applied twice.',
      self_correction: 'That was the wrong branch, let me redo it.',
    };
    for (const [type, text] of Object.entries(thoughts)) assert.equal(classifyThought(text).type, type);
  });

  it('tells the outcomes', async () => {
    const stories = {
      clean_success: [edits('a.ts'), fails('grep x a.ts', ''), passes('npm test')],
      inefficient_success: [reads('a'), reads('a'), reads('a'), reads('a'), edits('a')],
      recovery: wrongFlag('gh pr diff', '--stat'),
      failure: [edits('a.ts'), fails('npm test', '1 failing'), reads('a'), reads('b'), reads('c')],
      unknown: [says('Nothing to do.')],
    };
    for (const [outcome, steps] of Object.entries(stories)) assert.equal((await analyze(...steps)).outcome, outcome);
  });

  it('chains a repeated failure to the edit before it and to its recovery', async () => {
    const { failure_chains, subtask_phases } = await analyze(
      edits('a.ts'),
      fails('npm test', '1 failing'),
      edits('a.ts'),
      fails('npm test', '2 failing'),
      edits('a.ts'),
      passes('npm test'),
      passes('git commit -am x'),
    );
    assert.deepEqual(
      failure_chains.map((chain) => [
        chain.root_cause_step,
        chain.symptom_step,
        chain.repeated_at,
        chain.recovery_step,
      ]),
      [[2, 3, [5], 7]],
    );
    assert.deepEqual(
      subtask_phases.slice(-3).map(({ phase }) => phase),
      ['change the code', 'run tests', 'commit and push'],
    );
  });

  it('counts a hidden error as failed and wasted but not as reported, and a failing test as no waste', async () => {
    const { totals } = await analyze(
      passes('helm lint --fast | tail', 'Error: unknown flag: --fast'),
      fails('npm test', '1 failing'),
    );
    assert.deepEqual([totals.failed_calls, totals.reported_errors, totals.wasted_calls], [2, 1, 1]);
    assert.ok(totals.wasted_tokens > 0);
  });
});
