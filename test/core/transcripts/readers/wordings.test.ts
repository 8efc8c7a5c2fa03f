import assert from 'node:assert/strict';
import { readSession } from '../../../../src/core/transcripts/read';
import { pretty, told } from '../../../fixtures/transcripts/story';
import { codexRun, completes, event, openCodeTool, starts } from '../../../fixtures/transcripts/terminalAgents';
import { jsonLines } from '../../../support/folders';

const read = (text) => readSession({ name: 'sample', text });
const stepsOf = async (records) => (await read(jsonLines(records))).steps.map(told);

describe("Codex's refusals", () => {
  const wrapped = (reason) => `CreateProcess { message: "Rejected(\\"${reason}\\")" }`;
  for (const [output, outcome] of [
    ['patch rejected by user', 'rejected user'],
    ['user rejected MCP tool call', 'rejected user'],
    [`exec_command failed: ${wrapped('rejected by user')}`, 'rejected user'],
    [`exec_command failed for \`make\`: ${wrapped('rejected by user')}`, 'rejected user'],
    ['patch rejected: writing outside of the project; rejected by user approval settings', 'rejected policy'],
    ['`make` rejected: blocked by policy', 'rejected policy'],
    [`exec_command failed: ${wrapped('`make` rejected: blocked by policy')}`, 'rejected policy'],
    ['This action was rejected due to unacceptable risk.', 'rejected policy'],
    [`exec_command failed for \`make\`: ${wrapped('no such shell')}`, 'failed'],
    ['Exit code: 1\nOutput:\npush rejected by user hook', 'failed 1'],
  ]) {
    it(`read ${JSON.stringify(output)} as ${outcome}`, async () => {
      const [step] = await stepsOf(codexRun('a', 'exec_command', { cmd: 'make' }, output));
      assert.equal(step.split(':')[0], `make → ${outcome}`);
    });
  }
});

describe("Copilot CLI's background commands", () => {
  const started = [starts('a', 'make'), completes('a', '<command started in background with shellId: build>')];
  const notice = event('system.notification', { kind: { type: 'shell_completed', shellId: 'build', exitCode: 2 } });
  const poll = [
    event('tool.execution_start', { toolCallId: 'p', toolName: 'read_bash', arguments: { shellId: 'build' } }),
    completes('p', 'No rule\n<shellId: build completed with exit code 2>'),
  ];

  it('have no outcome until they end', async () => assert.deepEqual(await stepsOf(started), ['make → unknown']));

  it('get their exit code from a notice', async () =>
    assert.deepEqual(await stepsOf([...started, notice]), ['make → failed 2']));

  it('get their output from a later read, with or without a notice', async () => {
    for (const between of [[], [notice]])
      assert.equal((await stepsOf([...started, ...between, ...poll]))[0], 'make → failed 2: No rule');
  });
});

describe("OpenCode's export", () => {
  it('gives the calls of an aborted reply as cancelled', async () => {
    const parts = [
      openCodeTool('a', 'make', { status: 'error', error: 'Tool execution aborted' }),
      openCodeTool('b', 'sleep 9', { status: 'completed', output: '', metadata: { exit: null } }),
    ];
    const messages = [{ info: { role: 'assistant', error: { name: 'MessageAbortedError' } }, parts }];
    const { steps } = await read(pretty({ info: { id: 'ses_1' }, messages }));
    assert.deepEqual(steps.map(told), ['make → cancelled', 'sleep 9 → cancelled']);
  });

  it("puts a subagent under its parent, whose prompt is no person's", async () => {
    const messages = [{ info: { role: 'user' }, parts: [{ type: 'text', text: 'Look around' }] }];
    const { id, steps, task } = await read(
      pretty({ info: { id: 'ses_2', parentID: 'ses_1', title: 'Look' }, messages }),
    );
    assert.deepEqual([id, steps, task], ['ses_1/ses_2', [], 'Look']);
  });
});
