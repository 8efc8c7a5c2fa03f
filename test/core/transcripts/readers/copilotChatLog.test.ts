import assert from 'node:assert/strict';
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { digest } from '../../../../src/core/project/learning/digest';
import { readSession, readTranscript } from '../../../../src/core/transcripts/read';
import { applyPatch } from '../../../../src/core/transcripts/readers/copilotPatches';
import { chatRequest } from '../../../fixtures/transcripts/editorAgents';
import { told } from '../../../fixtures/transcripts/story';
import { jsonLines, put, tempFolder } from '../../../support/folders';

const plain = (value) => value && JSON.parse(JSON.stringify(value));
const undated = '2026-01-01T00:00:00.000Z';
const request = (n) => chatRequest(n, `tool${n} up --é`, n % 2 ? 'Error: unknown flag: --é' : undefined);
const snapshot = (count) => ({
  kind: 0,
  v: { sessionId: 'chat', requests: Array.from({ length: count }, (_, n) => request(n)) },
});

/** Each gives a patch from a number of its own and the position of a request. */
const CHANGES = [
  (n) => ({ kind: 2, k: ['requests'], v: [request(n)] }),
  (n) => ({ kind: 2, k: ['requests'], v: [request(n), request(n + 1000)] }),
  (n, at) => ({ kind: 2, k: ['requests'], i: at, v: [request(n)] }),
  (_, at) => ({ kind: 2, k: ['requests'], i: at }),
  (n, at) => ({ kind: 1, k: ['requests', at], v: request(n) }),
  (n, at) => ({ kind: 2, k: ['requests', at, 'response'], v: request(n).response }),
  (n, at) => ({ kind: 2, k: ['requests', at, 'response'], i: 0, v: request(n).response }),
  (n, at) => ({ kind: 1, k: ['requests', at, 'result'], v: { usage: { promptTokens: n } } }),
  (n, at) => ({ kind: 1, k: ['requests', at, 'completionTokens'], v: n }),
  (_, at) => ({ kind: 3, k: ['requests', at, 'message'] }),
  (_, at) => ({ kind: 1, k: ['requests', at, 'vote'], v: 1 }),
  (n) => ({ kind: 1, k: ['customTitle'], v: `Title ${n}` }),
  (n) => ({ kind: 1, k: ['lastMessageDate'], v: 1772359200000 + n }),
];

describe("Copilot Chat's patch log", () => {
  it('gives the same in appends, read whole, and saved as one document', async () => {
    const change = fc.tuple(fc.constantFrom(...CHANGES), fc.constantFrom(1, 1, 1, 2, 30), fc.constantFrom(0, 0, 1, 9));
    const property = fc.asyncProperty(fc.constantFrom(0, 1, 40), fc.array(change), async (count, changes) => {
      let text = jsonLines([snapshot(count)]);
      let chat = snapshot(count).v;
      const path = put(tempFolder(), 'chat.jsonl', text);
      const progressFile = join(tempFolder(), 'progress.json');
      await digest(path, { undated, progressFile });
      for (const [n, [patchOf, back, unwritten]] of changes.entries()) {
        const patch = patchOf(100 + n, Math.max(0, chat.requests.length - back));
        text += jsonLines([patch]);
        chat = applyPatch(chat, patch);
        writeFileSync(path, text.slice(0, text.length - unwritten));
        assert.deepEqual(plain(await digest(path, { undated, progressFile })), plain(await digest(path, { undated })));
      }
      const document = JSON.stringify({ ...chat, responderUsername: 'Copilot' });
      assert.deepEqual(await readSession({ name: 'a', text }), await readSession({ name: 'a', text: document }));
    });
    await fc.assert(property, { seed: 5, numRuns: 40 });
  });

  it('reads only the last request again, even when that is inside the snapshot', async () => {
    const opening = jsonLines([snapshot(60)]);
    const path = put(tempFolder(), 'chat.jsonl', opening);
    let { cursor } = await readTranscript(path, {});
    // Only a read of the earlier requests could notice that they are now blank.
    writeFileSync(path, Buffer.from(opening).fill(' ', 1100, opening.length - 1100));
    const patches = [CHANGES[5](100, 59), CHANGES[10](0, 3), CHANGES[0](101), CHANGES[2](102, 60)];
    let session;
    for (const patch of patches) {
      appendFileSync(path, jsonLines([patch]));
      ({ session, cursor } = await readTranscript(path, { cursor: plain(cursor) }));
    }
    const whole = await readSession({ name: 'a', text: opening + jsonLines(patches) });
    assert.deepEqual(session.steps.map(told), whole.steps.map(told));
    assert.equal(session.steps.length, 123);
  });

  it('starts again once, and only once, for a change to an earlier request', async () => {
    const path = put(tempFolder(), 'chat.jsonl', jsonLines([snapshot(3)]));
    let { cursor } = await readTranscript(path, {});
    const resumed = [];
    for (const patch of [CHANGES[5](100, 0), CHANGES[5](101, 2)]) {
      appendFileSync(path, jsonLines([patch]));
      ({ cursor } = await readTranscript(path, { cursor: plain(cursor), onStart: (was) => resumed.push(was) }));
    }
    assert.deepEqual(resumed, [false, true]);
  });
});
