import assert from 'node:assert/strict';
import { rank } from '../../../src/core/recall/rank';
import { indexTerms } from '../../../src/core/recall/terms';
import { tipFromFields } from '../../../src/core/tips/fields';
import set from '../../fixtures/recall.json';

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

  it('holds its rates of hits and of silence on the tuning set', () => {
    const tips = indexed(set.tips);
    const share = (queries, test) =>
      queries.filter((query) => test(ids(query.text, tips).slice(0, 3), query)).length / queries.length;
    assert.ok(
      share(
        set.queries.filter(({ relevant }) => relevant.length),
        (found, { relevant }) => found.some((id) => relevant.includes(id)),
      ) >= 0.78,
    );
    assert.ok(
      share(
        set.queries.filter(({ relevant }) => !relevant.length),
        (found) => !found.length,
      ) >= 0.72,
    );
  });
});
