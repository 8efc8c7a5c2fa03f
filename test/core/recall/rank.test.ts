import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { rank } from '../../../src/core/recall/rank';
import { indexTerms } from '../../../src/core/recall/terms';
import { tipFromFields } from '../../../src/core/tips/fields';
import { ROOT } from '../../support/folders';
import { assertRates, generatedTips, SETS, withPages } from '../../support/recallRates';

const indexed = (tips) =>
  tips.map((fields) => tipFromFields(fields, assert.fail)).map((tip) => ({ tip, summary: { terms: indexTerms(tip) } }));
const ids = (task, tips, context = []) => rank({ task, context }, tips, new Date()).map(({ found }) => found.tip.id);

describe('ranking by words', () => {
  const five = indexed([
    { id: 'zh', content: '修改数据库迁移之后必须重新生成客户端。' },
    { id: 'ru', content: 'После изменения миграции нужно пересобрать клиент.' },
    { id: 'uv', content: 'Add Python packages with uv, never pip.' },
    { id: 'flag', content: '`helm upgrade` needs `--reuse-values` to keep its overrides.' },
    { id: 'make', content: '`make test` needs the queue up.', match: { program: 'make', subcommand: 'test' } },
  ]);

  it('finds any script, two-letter names, flags, commands and typos', () => {
    for (const [task, id] of [
      ['帮我写一个数据库迁移', 'zh'],
      ['добавь миграцию для клиента', 'ru'],
      ['should this be uv or pip?', 'uv'],
      ['what does --reuse-values do', 'flag'],
      ['tidy the module and then run make test', 'make'],
      ['the upgarde lost my overides', 'flag'],
    ]) {
      assert.deepEqual(ids(task, five), [id], task);
    }
  });

  it('returns nothing when nothing applies', () => {
    for (const task of ['', 'yes go ahead', 'how long do I bake sourdough', 'add a test for this', '今天天气怎么样'])
      assert.deepEqual(ids(task, five), [], task);
  });

  it('counts the problems of the open file as context', () => {
    assert.deepEqual(ids('fix this', five, ['src/a.py', 'helm upgrade dropped the overrides']), ['flag']);
  });

  it('orders equally relevant tips by effectiveness, then priority', () => {
    const same = (id, priority, success_count, applied_count) => ({
      id,
      priority,
      content: 'Vacuum the sqlite file.',
      effectiveness: { success_count, applied_count },
    });
    const tips = indexed([
      same('bad', 'critical', 0, 5),
      same('low', 'low', 0, 0),
      same('high', 'high', 0, 0),
      same('proven', 'medium', 5, 5),
    ]);
    assert.deepEqual(ids('sqlite vacuum', tips), ['proven', 'high', 'low', 'bad']);
  });

  it('does not let many tellings of one thing take every place', () => {
    const tips = indexed([
      ...Array.from({ length: 400 }, (_, i) => ({
        id: `copy${i}`,
        content: `When the compose stack for service${i} hangs on start, an orphaned container holds its volume.`,
      })),
      { id: 'other', content: 'A container stops slowly when its entrypoint swallows signals, and then hangs.' },
    ]);
    const task = 'the compose stack hangs on start: an orphaned container holds the volume, or the entrypoint';
    assert.equal(ids(task, tips)[1], 'other');
  });

  it('answers from many tips that all have what the task says', () => {
    const tips = indexed(
      Array.from({ length: 1000 }, (_, i) => ({ id: `t${i}`, content: i % 10 ? `Note ${i}.` : 'Redis can time out.' })),
    );
    assert.equal(ids('redis is timing out', tips).length, 100);
  });

  it('answers from the tips as they are now', () => {
    for (const [content, found] of [
      ['Vacuum the sqlite file.', ['a']],
      ['Rotate the nginx logs.', []],
    ])
      assert.deepEqual(ids('sqlite vacuum', indexed([{ id: 'a', content }])), found);
  });

  it('takes the marks of a pattern for punctuation', () => {
    assert.deepEqual(ids('(uv|[pip)* \\ +? ^python$ a.b{2', five), ['uv']);
  });

  it('reads past pasted data', () => {
    const hashes = Array.from({ length: 2000 }, (_, i) => `${i}`.padEnd(80, 'f')).join(' ');
    assert.deepEqual(ids(`${'x'.repeat(1e6)} uv or pip?`, five), ['uv']);
    assert.deepEqual(ids(hashes, five), []);
  });

  it('finds a question or an error beside a page, and nothing in the page itself', () => {
    const page = `# Python packages\n\n${readFileSync(join(ROOT, 'LICENSE'), 'utf8')}`;
    assert.deepEqual(ids(page, five), []);
    for (const task of [`uv or pip?\n\n${page}`, `${page}\nuv or pip?`, `${page}error: uv pip failed\n${page}`])
      assert.deepEqual(ids(task, five), ['uv']);
  });

  it('holds its rates with pasted pages', () => assertRates(withPages(SETS), { hits: 0.62, silence: 0.7 }));

  it('holds its rates on the tuning sets', () => assertRates(SETS, { hits: 0.72, silence: 0.76 }));

  it('holds them in stores of five tips', () => assertRates(SETS, { hits: 0.75, silence: 0.9 }, { size: 5 }));

  it('holds them among generated tips', function () {
    return assertRates(SETS, { hits: 0.62, silence: 0.72 }, { crowd: generatedTips(this, 1000) });
  });
});
