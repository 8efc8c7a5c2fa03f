import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { allowAgentFolders } from '../../../src/core/project/learning/discover';
import { TranscriptWatcher } from '../../../src/core/project/learning/watch';
import { SAMPLES } from '../../fixtures/transcripts/samples';
import { eventually, sandbox } from '../../support/project';

/** Longer than the passes that follow the start, which would find the file without being told of it. */
const IDLE_MS = 700;

/** Writes Aider's history under an idle watcher, and gives the agent that it then reports. */
async function agentNoticed(folder, consent) {
  const box = sandbox();
  box.git('commit', '--allow-empty', '-m', 'start');
  box.git('worktree', 'add', '../feature');
  const project = box.project();
  if (consent) allowAgentFolders(project, true);
  const seen = { passes: 0, agents: [], errors: [] };
  const watcher = new TranscriptWatcher(project, () => ({}), {
    onLearnt: ({ agents }) => (seen.passes++, seen.agents.push(...agents)),
    onUnasked: (found) => seen.agents.push(`unasked ${found[0].agent}`),
    onError: (error) => seen.errors.push(error),
  });
  try {
    await eventually(() => seen.passes);
    await setTimeout(IDLE_MS);
    box.put(`${folder}/.aider.chat.history.md`, SAMPLES.Aider.content);
    return await eventually(() => seen.agents[0], 5000);
  } finally {
    await watcher.close();
    assert.deepEqual(seen.errors, []);
  }
}

describe("the watcher, when Aider's history first appears", () => {
  it('reads it in the workspace', async () => assert.equal(await agentNoticed('.', true), 'Aider'));
  it('reads it in another worktree', async () => assert.equal(await agentNoticed('../feature', true), 'Aider'));
  it('asks first if the user has not agreed', async () => assert.equal(await agentNoticed('.'), 'unasked Aider'));
});
