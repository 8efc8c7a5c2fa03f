import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readSession } from '../../../../src/core/transcripts/read';
import { isCall } from '../../../../src/core/transcripts/session';
import { shared, unpack } from '../../../support/folders';

/** Failures whose call the file doesn't hold. The key counts the failure only; we make a call for it. */
const CALLS_BEYOND_KEY = { 'openhands/multi-swe-bench-output.jsonl': 2, 'openhands/sdk-v1-events.jsonl': 1 };

describe('real transcripts', () => {
  it('have the calls and errors that their key lists', async function () {
    const folder = join(unpack(this, 'formats'), 'formats');
    const rows = readFileSync(join(folder, 'manifest.tsv'), 'utf8').trim().split('\n').slice(1);
    assert.ok(rows.length > 30);
    for (const [file, callCount, errorCount] of rows.map((row) => row.split('\t'))) {
      const { format, steps } = await readSession(join(folder, file));
      const calls = steps.filter(isCall);
      assert.notEqual(format, 'text', file);
      if (callCount) assert.equal(calls.length, Number(callCount) + (CALLS_BEYOND_KEY[file] ?? 0), file);
      if (errorCount) assert.equal(calls.filter((call) => call.reportedError).length, Number(errorCount), file);
    }
  });

  for (const agent of ['claude-code', 'codex', 'gemini-cli']) {
    it(`of ${agent} give no step from what hooks injected`, async function () {
      const folder = shared(this, `reference/samples/${agent}`);
      for (const name of readdirSync(folder).filter((each) => each.endsWith('.transcript.jsonl'))) {
        const { steps, task } = await readSession(join(folder, name));
        const refused = steps.filter((step) => isCall(step) && step.outcome.kind === 'rejected');
        assert.equal(task, 'list the file', name);
        assert.equal(refused.length, name.startsWith('deny') ? 1 : 0, name);
        assert.doesNotMatch(JSON.stringify(steps.filter((step) => !refused.includes(step))), /MARK_/, name);
      }
    });
  }
});
