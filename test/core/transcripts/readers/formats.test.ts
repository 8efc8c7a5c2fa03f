import assert from 'node:assert/strict';
import { readSession } from '../../../../src/core/transcripts/read';
import { claudeCode } from '../../../../src/core/transcripts/readers/claudeCode';
import { SAMPLES } from '../../../fixtures/transcripts/samples';
import { INJECTED, told } from '../../../fixtures/transcripts/story';
import { put, tempFolder } from '../../../support/folders';

describe('transcript formats', () => {
  for (const [name, { path = 'é x.log', content, format, steps, header = {} }] of Object.entries(SAMPLES)) {
    it(`reads ${name}`, async () => {
      const session = await readSession(put(tempFolder(), path, content));
      assert.equal(session.format, format);
      assert.deepEqual(session.steps.map(told), steps);
      assert.deepEqual(session, { ...session, ...header });
      assert.ok(!JSON.stringify(session).includes(INJECTED));
    });

    it(`reads ${name} as Windows saves it, with no final line break`, async () => {
      const saved = `\ufeff${content.replace(/\n$/, '').replaceAll('\n', '\r\n')}`;
      const session = await readSession(put(tempFolder(), path, saved));
      assert.deepEqual(session.steps.map(told), steps);
    });
  }

  it("does not parse Claude Code's attachments", () => {
    const line = JSON.stringify({ parentUuid: null, attachment: { type: 'hook_success' }, type: 'attachment' });
    assert.equal(claudeCode.narrow(Buffer.from(line)), undefined);
  });

  it('sees a failed CI step in a log whose lines were padded', async () => {
    const { content, steps } = SAMPLES['GitHub Actions'];
    const session = await readSession({ name: 'ci', text: content.replaceAll('\n', '  \n') });
    assert.deepEqual(session.steps.map(told), steps);
  });
});
