import assert from 'node:assert/strict';
import fc from 'fast-check';
import { oneLine, printable } from '../../../src/core/text/phrases';
import { newTip } from '../../../src/core/tips/tip';
import { asParsed, editTip, formatTip, parseTip } from '../../../src/core/tips/yamlFormat';

const HEAD = 'id: a\ncontent: Use pnpm\n';

describe('tip files', () => {
  it('reads fields as people type them', () => {
    for (const [text, field, value] of [
      ['steps: Run it', 'steps', ['Run it']],
      ['steps:\n  - Run: pnpm i', 'steps', ['Run: pnpm i']],
      ['steps:', 'steps', []],
      ['Priority: High', 'priority', 'high'],
      ['tags: Git, CI', 'tags', ['git', 'ci']],
      ['negative_example: [npm, yarn]', 'negative_example', 'npm; yarn'],
      ['trigger: 404', 'trigger', '404'],
      ['created: 2026-03-04', 'created', '2026-03-04T00:00:00.000Z'],
      ['created: 2026-03-04 10:00', 'created', '2026-03-04T10:00:00.000Z'],
      ['created: 4 March 2026', 'created', '2026-03-04T00:00:00.000Z'],
      ['owner: platform', 'owner', 'platform'],
    ]) {
      const { tip, faults } = parseTip(`${HEAD}${text}\n`);
      assert.deepEqual([tip[field], faults], [value, []], text);
    }
  });

  it('names the line and the cause of a fault', () => {
    for (const [text, line, message, usable] of [
      [`${HEAD}priority: urgnet`, 3, /"priority" must be critical, high, medium or low; found "urgnet"/, true],
      [`${HEAD}created: 01/02/2026`, 3, /year first/, true],
      [`${HEAD}status: hold`, 3, /"status" must be/, false],
      [`${HEAD}effectiveness:\n  applied_count: many`, 4, /whole number/, false],
      [`${HEAD}steps: [a\n`, 4, /not valid YAML/, false],
      [`${HEAD}<<<<<<< HEAD\npriority: low\n=======\n`, 3, /git conflict/, false],
      [`${HEAD}version: 2`, 3, /newer Trajectory Tips/, false],
      ['id: a\n', 1, /"content" is missing/, false],
      ['', 1, /at least the fields/, false],
      [`${HEAD}x: &x [*x]`, 1, /skipped/, false],
      [
        `${HEAD}a: &a [x,x,x,x,x,x,x,x,x]\nb: &b [*a,*a,*a,*a,*a,*a,*a,*a,*a]\nc: &c [*b,*b,*b,*b,*b,*b,*b,*b,*b]\nd: [*c,*c,*c,*c,*c,*c,*c,*c,*c]`,
        1,
        /alias/,
        false,
      ],
    ]) {
      const { tip, faults } = parseTip(text);
      assert.deepEqual([faults[0].line, tip !== undefined], [line, usable], text);
      assert.match(faults[0].message, message);
    }
  });

  it('keeps comments, unknown keys and line endings through an edit', () => {
    const text =
      '# ours\nid: a\ncontent: Use pnpm # really\nowner: platform\neffectiveness:\n  applied_count: 1 # by hand\n_filePath: /home/dev/a.yaml\n';
    const edited = editTip(text.replaceAll('\n', '\r\n'), {
      effectiveness: { applied_count: 2, success_count: 1, last_applied: null },
    });
    const expected =
      '# ours\nid: a\ncontent: Use pnpm # really\nowner: platform\neffectiveness:\n  applied_count: 2 # by hand\n  success_count: 1\n  last_applied: null\n';
    assert.equal(edited, expected.replaceAll('\n', '\r\n'));
  });

  it('reads back whatever text it writes', () => {
    const text = fc
      .string({ unit: fc.constantFrom(...'ab :#-"\'`\n{}[]&*!|>%@中'), minLength: 1 })
      .map((raw) => `${printable(raw).trim()}x`);
    const property = fc.property(text, fc.array(text, { maxLength: 3 }), (content, steps) => {
      const evidence = [
        { id: '0123', session: 's', step: 1, date: '2026-01-01T00:00:00.000Z', excerpt: oneLine(content) },
      ];
      const made = newTip({ content, steps }, { source: {}, fingerprint: '1e10', evidence }, new Date());
      const { tip, faults } = parseTip(formatTip(made));
      assert.equal(JSON.stringify(asParsed(made)), JSON.stringify({ tip, faults }));
      assert.deepEqual([tip.content, tip.steps, tip.evidence, tip.fingerprint], [content, steps, evidence, '1e10']);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
