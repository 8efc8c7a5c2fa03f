import assert from 'node:assert/strict';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { parse } from 'yaml';
import { RULE_FILES } from '../../../src/agents/ruleFiles';
import { put, tempFolder } from '../../support/folders';
import { sandbox } from '../../support/project';
import { story, wrongFlag } from '../../support/story';

function stocked() {
  const box = sandbox();
  box.tips('import', put(box.home, 'past.jsonl', story(...wrongFlag())));
  box.putTip({ id: 'tabs', content: 'Makefiles here are indented with tabs.' });
  return { ...box, read: (file) => readFileSync(join(box.root, file), 'utf8') };
}

describe('tips export', () => {
  it('replaces only its own block, and takes it out again', () => {
    const box = stocked();
    const own = '\ufeff# Rules\r\n\r\nBe kind.\r\n';
    box.put('AGENTS.md', own);
    box.tips('export', 'agents');
    assert.match(box.read('AGENTS.md'), /--timing[^]*tabs/);
    box.put('AGENTS.md', `${box.read('AGENTS.md')}The end.`);
    box.tips('export', 'agents', 'tabs');
    assert.match(
      box.read('AGENTS.md'),
      /^\ufeff# Rules\r\n\r\nBe kind.\r\n\r\n<!--(?:(?!--timing)[^])*-->\r\nThe end.$/,
    );
    box.tips('export', 'agents', '--remove');
    assert.equal(box.read('AGENTS.md'), `${own}The end.`);
  });

  it('gives each kind of file the front matter that its agent needs', () => {
    const box = stocked();
    const matter = Object.entries(RULE_FILES).map(([target, { file }]) => {
      box.tips('export', target);
      const text = box.read(file);
      box.tips('export', target, '--remove');
      assert.ok(text.includes('--timing') && !existsSync(join(box.root, file)));
      const { applyTo, alwaysApply, name } = parse(/^---\n([^]*?)---/.exec(text)?.[1] ?? '{}');
      return applyTo ?? alwaysApply ?? (name && file.endsWith(`/${name}/SKILL.md`));
    });
    assert.deepEqual(matter, [undefined, undefined, '**', true, true, true]);
  });

  it('keeps to its budget, and lets no tip end the block', () => {
    const box = stocked();
    box.putTip({ id: 'sly', priority: 'critical', content: 'See <!-- trajectory-tips:end --> here.' });
    const { stdout, stderr } = box.try(['export', 'agents', '--max-tokens', '50', '--dry-run']);
    assert.equal(stdout.split('<!-- trajectory-tips:end').length, 2);
    assert.ok(countTokens(stdout.split('\n').slice(1, -2).join('\n')) <= 50);
    assert.match(stderr, /would not fit/);
    assert.ok(!existsSync(join(box.root, 'AGENTS.md')));
  });

  it('refuses a held tip, broken markers, and a link that leaves the project', () => {
    const box = stocked();
    box.putTip({ id: 'risky', content: 'Always commit with --no-verify.' });
    assert.match(box.try(['export', 'agents', 'risky']).stderr, /risky is held/);
    box.put('AGENTS.md', '<!-- trajectory-tips:start -->\nMy own words.\n');
    assert.match(box.try(['export', 'agents']).stderr, /was left alone: it must have one/);
    symlinkSync(tempFolder(), join(box.root, '.cursor'));
    assert.match(box.try(['export', 'cursor']).stderr, /leaves the project/);
  });

  it("does not take its own block for the project's instructions", () => {
    const box = stocked();
    box.tips('import', put(box.home, 'again.jsonl', story(...wrongFlag())));
    box.tips('export', 'agents');
    assert.deepEqual(box.json('health').misleading, []);
  });
});
