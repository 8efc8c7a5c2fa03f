import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { readSession, readTranscript } from '../../../src/core/transcripts/read';
import { SAMPLES } from '../../fixtures/transcripts/samples';
import { UUID } from '../../fixtures/transcripts/story';
import { claudeRecord, openCodeExport } from '../../fixtures/transcripts/terminalAgents';
import { jsonLines, put, tempFolder } from '../../support/folders';

const idOf = async (name, content) => (await readSession(put(tempFolder(), name, content))).id;

describe('session ids', () => {
  it('differ for files of one name and opening in different folders', async () => {
    for (const content of [
      SAMPLES.gptme.content,
      SAMPLES['OpenAI messages'].content,
      '$ ls\n',
      SAMPLES.ATIF.content.replace(UUID, 'REDACTED'),
    ]) {
      assert.notEqual(await idOf('run/conversation.jsonl', content), await idOf('run/conversation.jsonl', content));
    }
  });

  it('differ for two selections that open alike', async () => {
    const [a, b] = await Promise.all(['a', 'b'].map((end) => readSession({ name: 'selection', text: `$ ls\n${end}` })));
    assert.notEqual(a.id, b.id);
  });

  it('differ, and are not kept, where they look like secrets', async () => {
    const ids = await Promise.all(
      ['ses_9aK3xQ7mZ2pL8vB4nR6tY1wC', 'ses_4bN8yT2kX6qM1wD5rP9sZ3vE'].map((id) => idOf('a.json', openCodeExport(id))),
    );
    assert.notEqual(ids[0], ids[1]);
    assert.match(ids[0], /^[\da-f]{16}$/);
  });

  it('are the same for two copies of a dated log', async () => {
    const { content } = SAMPLES['GitHub Actions'];
    assert.equal(await idOf('build.log', content), await idOf('build.log', content));
  });

  it('stay the same while a log grows', async () => {
    const path = put(tempFolder(), 'run.log', '$ ls\n');
    const { id } = await readSession(path);
    appendFileSync(path, '$ pwd\n');
    assert.equal((await readSession(path)).id, id);
  });

  it('come from a later line when the first read found none', async () => {
    const path = put(tempFolder(), 'a.jsonl', jsonLines([{ type: 'file-history-snapshot' }]));
    const { cursor } = await readTranscript(path, {});
    appendFileSync(path, jsonLines([claudeRecord('user', 'Hello')]));
    assert.equal((await readTranscript(path, { cursor })).session.id, UUID);
  });

  it("are a resumed session's own, after the copied history", async () => {
    assert.equal(
      await idOf(
        'a.jsonl',
        jsonLines([claudeRecord('user', 'Old', { sessionId: 'older' }), claudeRecord('user', 'New')]),
      ),
      UUID,
    );
  });

  it("put a subagent under its parent's", async () => {
    const parent = UUID.replace('1', '9');
    assert.equal(
      await idOf('a.jsonl', jsonLines([claudeRecord('user', 'Look', { isSidechain: true, agentId: 'a1' })])),
      `${UUID}/a1`,
    );
    assert.equal(
      await idOf(`chats/${parent}/x.jsonl`, SAMPLES["Gemini CLI's JSON lines"].content),
      `${parent}/${UUID}`,
    );
    assert.equal(
      await idOf(`${parent}/subagents/${UUID}.jsonl`, SAMPLES["Cursor's JSON lines"].content),
      `${parent}/${UUID}`,
    );
  });
});
