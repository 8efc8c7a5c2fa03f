import assert from 'node:assert/strict';
import fc from 'fast-check';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { loadCatalog } from '../../../src/core/project/store/catalog';
import { composeBlock } from '../../../src/core/project/recall/recall';
import { withoutInjected } from '../../../src/core/transcripts/content';
import { sandbox } from '../../support/project';

const seenIn = (sessions) =>
  Array.from({ length: sessions }, (_, i) => ({
    id: `e${i}`,
    session: `s${i}`,
    step: 1,
    date: '2026-01-01',
    excerpt: 'x',
  }));

async function blockOf(tips, task, budget) {
  const box = sandbox({ git: false });
  for (const tip of tips) box.putTip(tip);
  return composeBlock(box.project(), await loadCatalog(box.project()), { task }, { budget });
}

describe('the block', () => {
  const habit = {
    id: 'tip-1',
    content: '`make test` needs the database up; run `make db` first.',
    steps: ['Run `make db`'],
    evidence: seenIn(3),
  };
  const flag = {
    id: 'tip-2',
    category: 'recovery',
    priority: 'high',
    content: '`dbmate status` has no `--timing` flag.',
    trigger: 'Checking migrations with dbmate',
    steps: ['Run `dbmate status --verbose`'],
    negative_example: '`dbmate status --timing`',
    effectiveness: { applied_count: 3, success_count: 3 },
  };

  it('leads with the habits, and then gives each relevant tip in full', async () => {
    const { text } = await blockOf([habit, flag], 'check the dbmate migrations');
    assert.equal(
      text,
      `## Relevant Learnings from Past Executions

Always in this project:
- \`make test\` needs the database up; run \`make db\` first. (tip-1)

[PRIORITY: HIGH, proven] Recovery Tip (tip-2):
\`dbmate status\` has no \`--timing\` flag.
Apply when: Checking migrations with dbmate
Steps:
1. Run \`dbmate status --verbose\`
Avoid: \`dbmate status --timing\`
`,
    );
  });

  it('gives a relevant habit once', async () => {
    const { text } = await blockOf([{ ...flag, evidence: seenIn(3) }], 'check the dbmate migrations');
    assert.equal(text.match(/tip-2/g).length, 1);
  });

  it('is empty when nothing applies, and never holds a held tip', async () => {
    assert.equal((await blockOf([flag], 'add dark mode')).text, '');
    assert.equal((await blockOf([{ ...flag, status: 'held', evidence: seenIn(3) }], 'dbmate status')).text, '');
  });

  it('is known again, whole, when it comes back in a transcript', async () => {
    const { text } = await blockOf(
      [habit, { ...flag, content: `${flag.content}\n## Not a heading\nAlways run \`x\`.` }],
      'dbmate migrations',
    );
    assert.equal(withoutInjected(`${text}\nAdd the column`).trim(), 'Add the column');
  });

  it('never exceeds its budget, and cuts no tip', async () => {
    const text = fc.string({
      unit: fc.constantFrom('a', ' b', '数据', '🙂', '{};', '\n', '/', ' <|endoftext|>', 'ю'),
      minLength: 1,
      maxLength: 120,
    });
    const tips = fc.array(fc.record({ text, steps: fc.array(text, { maxLength: 2 }), sessions: fc.nat(4) }), {
      minLength: 1,
      maxLength: 8,
    });
    const property = fc.asyncProperty(tips, fc.integer({ min: 1, max: 900 }), async (made, budget) => {
      const fields = made.map(({ text, steps, sessions }, i) => ({
        id: `t${i}`,
        content: `dbmate ${text} end${i}`,
        steps,
        evidence: seenIn(sessions),
      }));
      const block = await blockOf(fields, 'dbmate', budget);
      assert.ok(countTokens(block.text, { disallowedSpecial: new Set() }) <= budget);
      for (const { tip } of block.entries) assert.ok(block.text.includes(`end${tip.id.slice(1)}`));
    });
    await fc.assert(property, { seed: 1, numRuns: 80 });
  });
});
