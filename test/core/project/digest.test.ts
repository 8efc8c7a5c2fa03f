import assert from 'node:assert/strict';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { digest } from '../../../src/core/project/learning/digest';
import { put, tempFolder } from '../../support/folders';
import { edits, fails, passes, story, wrongFlag } from '../../support/story';

const undated = '2026-01-01T00:00:00.000Z';
const steps = Array.from({ length: 40 }, (_, i) => [
  ...wrongFlag(`tool${i % 7} up`, `--x${i % 3}`),
  fails('npm run lint', 'Found 1 error.'),
  passes('npm run lint:fix'),
  edits(`é${i}.ts`),
  passes('ls'),
]).flat();
const log = steps
  .flatMap(({ input, output }, i) =>
    input.command ? `$ ${input.command}\n${output.replace(/^Exit.*\n/, '')} ${i}\n` : [],
  )
  .join('');

describe('the digest of a transcript', () => {
  for (const [format, text] of Object.entries({ 'JSON lines': story(...steps), 'plain text': log })) {
    it(`is the same for ${format} read in any number of appends as read whole`, async () => {
      const bytes = Buffer.from(text);
      const path = put(tempFolder(), 'session', bytes);
      const whole = await digest(path, { undated });
      assert.ok(whole.sightings.length > 30);
      const property = fc.asyncProperty(
        fc.array(fc.integer({ min: 600, max: bytes.length }), { maxLength: 5 }),
        async (cuts) => {
          const progressFile = join(tempFolder(), 'progress.json');
          let last;
          for (const cut of [...cuts.sort((a, b) => a - b), bytes.length]) {
            writeFileSync(path, bytes.subarray(0, cut));
            last = await digest(path, { undated, progressFile });
          }
          assert.deepEqual(JSON.parse(JSON.stringify(last)), JSON.parse(JSON.stringify(whole)));
        },
      );
      await fc.assert(property, { seed: 1, numRuns: 15 });
    });
  }

  it('reads only the new bytes after an append', async () => {
    const path = put(tempFolder(), 'session.jsonl', story(...steps));
    const progressFile = join(tempFolder(), 'progress.json');
    const before = await digest(path, { undated, progressFile });
    // Only a read of the middle could notice that it is now blank.
    writeFileSync(path, readFileSync(path).fill(' ', 2000, 60_000));
    appendFileSync(path, story(passes('ls')));
    assert.equal((await digest(path, { undated, progressFile })).tally.calls, before.tally.calls + 1);
  });

  it('starts again after a rewrite or a truncation', async () => {
    const path = put(tempFolder(), 'session.jsonl', story(...steps));
    const progressFile = join(tempFolder(), 'progress.json');
    await digest(path, { undated, progressFile });
    for (const some of [[...steps, ...steps], steps.slice(0, 4)]) {
      writeFileSync(path, story(...some));
      assert.equal((await digest(path, { undated, progressFile })).tally.calls, some.length);
    }
  });
});
