import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { parseJson } from '../../../src/core/text/json';
import { Problem } from '../../../src/core/text/problem';
import { readSession, readTranscript } from '../../../src/core/transcripts/read';
import { SAMPLES } from '../../fixtures/transcripts/samples';
import { ERROR, INJECTED, SECRET, TASK, told } from '../../fixtures/transcripts/story';
import { claudeRun, codexRun } from '../../fixtures/transcripts/terminalAgents';
import { jsonLines, put, tempFolder } from '../../support/folders';
import { story, uses, wrongFlag } from '../../support/story';

const seed = 3;
const samples = Object.entries(SAMPLES);
const plain = (value) => value && JSON.parse(JSON.stringify(value));
const read = (text) => readSession({ name: 'sample', text });

/** Undefined where the input is refused with a Problem. Any other error fails the test. */
async function unlessRefused(reading) {
  try {
    return await reading;
  } catch (error) {
    assert.ok(error instanceof Problem, error);
  }
}

describe('a transcript as people pass it on', () => {
  const text = story(...wrongFlag());
  const stepsOf = async (text) => (await readSession({ name: 'a', text })).steps.map(told);

  it('reads the same with its lines gathered into an array', async () => {
    assert.deepEqual(
      await stepsOf(JSON.stringify(text.trim().split('\n').map(parseJson), null, 2)),
      await stepsOf(text),
    );
  });

  it('reads the same after a caption or in a code fence, but not where the JSON is foreign', async () => {
    const json = JSON.stringify(text.trim().split('\n').map(parseJson), null, 2);
    for (const saved of [`Exporting session: ses_1${json}`, `// Saved\r\n${json}`, `\`\`\`json\n${json}\n\`\`\`\n`])
      assert.deepEqual(await stepsOf(saved), await stepsOf(text));
    assert.equal((await read('$ cat a.json\n{\n  "a": 1\n}\n')).format, (await read('$ ls\n')).format);
  });

  it('reads the same with no-break spaces', async () => {
    const log = '$ make test\nmake: *** No rule to make target test\n';
    assert.deepEqual(await stepsOf(log.replaceAll(' ', '\u00a0')), await stepsOf(log));
  });

  it('has its broken lines counted, but not a blank or an unfinished one', async () => {
    assert.equal((await readSession({ name: 'a', text: `${text}\r\n{"a":1,}\n{"b":` })).damagedLines, 1);
  });
});

describe('the text of a file that Claude Code read', () => {
  const read = (text, more = {}) => {
    const opening = story(uses('Read', { file_path: 'a.ts' }))
      .split('\n')
      .slice(0, 2);
    const [{ id }] = JSON.parse(opening[1]).message.content;
    const content = [{ tool_use_id: id, type: 'tool_result', content: text, ...more }];
    const result = JSON.stringify({ type: 'user', message: { role: 'user', content }, toolUseResult: text });
    return readTranscript({ name: 'a', text: [...opening, result, ''].join('\n') }, {});
  };

  it('counts by its size, whatever it holds', async () => {
    const [, call] = (await read(`${'x'.repeat(5000)} "}]} "is_error":true`)).session.steps;
    assert.deepEqual([call.outcome.kind, call.output, Math.floor(call.size / 100)], ['succeeded', '', 50]);
  });

  it('is kept when it is an error', async () => {
    const [, call] = (await read('No such file: "}]}', { is_error: true })).session.steps;
    assert.deepEqual([call.outcome.kind, call.output], ['failed', 'No such file: "}]}']);
  });
});

describe('reading a transcript as it grows', () => {
  for (const [name, { content }] of samples) {
    it(`gives the same as reading ${name} whole`, async () => {
      // A text format gets a cursor only past its first kilobyte.
      const bytes = Buffer.from((/^[[{]/.test(content) ? '' : '\n'.repeat(1100)) + content);
      const path = put(tempFolder(), 'growing', bytes);
      const whole = plain(await readSession(path));
      const cuts = fc.array(fc.integer({ min: bytes.length - Buffer.byteLength(content), max: bytes.length }), {
        maxLength: 5,
      });
      const property = fc.asyncProperty(cuts, async (ends) => {
        let last;
        for (const end of [...ends.sort((a, b) => a - b), bytes.length]) {
          writeFileSync(path, bytes.subarray(0, end));
          last = await unlessRefused(readTranscript(path, { cursor: plain(last?.cursor) }));
        }
        assert.deepEqual(plain(last.session), whole);
      });
      await fc.assert(property, { seed, numRuns: 12 });
    });
  }

  it('starts again when the file was rewritten', async () => {
    const path = put(tempFolder(), 'a.jsonl', jsonLines(claudeRun('a', 'ls', 'x')));
    const { cursor } = await readTranscript(path, {});
    writeFileSync(path, jsonLines(claudeRun('b', 'pwd -P', '/')));
    assert.deepEqual((await readTranscript(path, { cursor })).session.steps.map(told), ['pwd -P → succeeded: /']);
  });

  it('needs only the latest steps', async () => {
    for (const [name, { content, steps }] of samples) {
      const dropped = [];
      const onProgress = (log) => {
        const count = Math.max(0, log.state.steps.length - 3);
        dropped.push(...log.state.steps.slice(0, count).map(told));
        log.drop(count);
      };
      const { session } = await readTranscript({ name, text: content }, { onProgress });
      assert.deepEqual([...dropped, ...session.steps.map(told)], steps, name);
    }
  });

  it('keeps a small cursor when commands never end', async () => {
    const runs = Array.from({ length: 2000 }, (_, i) =>
      codexRun(
        `c${i}`,
        'exec_command',
        { cmd: 'serve' },
        `Chunk ID: 1\nProcess running with session ID ${i}\nOutput:\n`,
      ),
    );
    const { cursor } = await readTranscript({ name: 'a', text: jsonLines(runs.flat()) }, {});
    assert.ok(JSON.stringify(cursor.state.memory).length < 4000);
  });

  it('keeps secrets out of the session and the cursor, wherever it stops', async () => {
    for (const [name, { content }] of samples) {
      const leaky = content.replace(new RegExp(`${TASK}|${ERROR}|npm test`, 'g'), `$& DB_PASSWORD=${SECRET} x`);
      const parts = ((/^[[{]/.test(content) ? '' : ' '.repeat(1100) + '\n') + leaky).split(/(?<=\n)/);
      for (let count = 1; count <= parts.length; count++) {
        const result = await unlessRefused(readTranscript({ name, text: parts.slice(0, count).join('') }, {}));
        assert.ok(!JSON.stringify(result ?? '').includes(SECRET), name);
      }
    }
  });
});

describe('bad transcripts', () => {
  const refusals = [
    [' \n', /empty/],
    ['PK\0\0', /binary/],
    ['{"requests": [{"message":', /cut off/],
    ['{"name": "app"}', /JSON, but not a transcript/],
    ['{"a":1}\n{"a":2}\n', /JSON lines, but not a transcript/],
    ['['.repeat(9000) + ']'.repeat(9000), /nested more than/],
  ];
  for (const [text, message] of refusals) {
    it(`are refused as ${message.source}`, () => assert.rejects(read(text), { name: 'Problem', message }));
  }

  it('lose nothing where two records share a line', async () => {
    const [call, result] = claudeRun('b', 'pwd', '/').map((record) => JSON.stringify(record));
    const { steps } = await read(`${jsonLines(claudeRun('a', 'ls', 'x'))}${call}${result}\n`);
    assert.deepEqual(steps.map(told), ['ls → succeeded: x', 'pwd → succeeded: /']);
  });

  it('lose injected text that is longer than what is kept of an output', async () => {
    const output = `Exit code 1\n${ERROR}\n<system-reminder>\n${`${INJECTED}\n`.repeat(900)}</system-reminder>`;
    assert.equal((await read(jsonLines(claudeRun('a', 'ls', output, true)))).steps[0].output, ERROR);
  });

  it("can't reach a prototype or stretch an array through a patch", async () => {
    const { content, steps } = SAMPLES["Copilot Chat's patch log"];
    const paths = [
      ['__proto__', 'polluted'],
      ['constructor', 'prototype', 'polluted'],
      ['requests', 4e9],
      ['requests', 'length'],
    ];
    const session = await read(content + jsonLines(paths.map((k) => ({ kind: 1, k, v: 4e9 }))));
    assert.deepEqual(session.steps.map(told), steps);
    assert.equal({}.polluted, undefined);
  });

  it('never crash a reader, whatever value a field holds', async () => {
    const deep = '{"value":['.repeat(20000) + ']}'.repeat(20000);
    for (const [, { content }] of samples.filter(([, sample]) => /^[[{]/.test(sample.content))) {
      const records = parseJson(content) ? [parseJson(content)] : content.trim().split('\n').map(parseJson);
      let fields = 0;
      JSON.stringify(records, (_, value) => (fields++, value));
      const odd = fc.constantFrom('null', '-1', '1e999', '""', '[]', '[null]', '{"toString":1}', deep);
      const property = fc.asyncProperty(fc.nat(fields), odd, async (field, json) => {
        let at = 0;
        const text = records.map((record) => JSON.stringify(record, (_, value) => (at++ === field ? 'HERE' : value)));
        plain(
          await unlessRefused(readTranscript({ name: 'a', text: `${text.join('\n').replace('"HERE"', json)}\n` }, {})),
        );
      });
      await fc.assert(property, { seed, numRuns: 40 });
    }
  });

  it('are read in linear time when a piece of them repeats', async () => {
    for (const [name, { content }] of samples) {
      const property = fc.asyncProperty(fc.nat(content.length), fc.integer({ min: 1, max: 24 }), async (at, length) => {
        const text = content.slice(0, at) + content.slice(at, at + length).repeat(100_000 / length) + content.slice(at);
        const started = performance.now();
        await unlessRefused(read(text));
        assert.ok(performance.now() - started < 1500, name);
      });
      await fc.assert(property, { seed, numRuns: 8, endOnFailure: true });
    }
  });
});
