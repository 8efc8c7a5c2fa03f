// With the real model, which is downloaded once.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { downloadLocalModel, localEmbedder } from '../../src/core/models/local';
import { ROOT, shared } from '../support/folders';
import { assertRates, generatedTips, SETS, withPages } from '../support/recallRates';

const FOLDER = join(ROOT, '.vscode-test/model');
const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

describe('the local model', function () {
  this.timeout(300_000);
  let embedder;

  before(async () => {
    if (!localEmbedder(FOLDER)) await downloadLocalModel(FOLDER, { env: process.env });
    embedder = localEmbedder(FOLDER);
  });

  const cosine = async (...texts) => dot(...(await embedder.embed(texts)));

  it('holds its rates on the tuning sets', () => assertRates(SETS, { hits: 0.86, silence: 0.78 }, { embedder }));

  it('holds them in stores of five tips', () => assertRates(SETS, { hits: 0.9, silence: 0.9 }, { embedder, size: 5 }));

  it('holds them with pasted pages', () => assertRates(withPages(SETS, 4), { hits: 0.7, silence: 0.65 }, { embedder }));

  it('holds them among generated tips', function () {
    return assertRates(SETS, { hits: 0.77, silence: 0.72 }, { embedder, crowd: generatedTips(this, 1000) });
  });

  it('holds its rates on the shared corpus', function () {
    const set = JSON.parse(readFileSync(shared(this, 'corpus/recall.json'), 'utf8'));
    return assertRates([set], { hits: 0.85, silence: 0.8 }, { embedder });
  });

  it('gives a unit vector for any text', async () => {
    const texts = ['', ' \n', '🙂', '\ud83d', '今天天气怎么样', 'x'.repeat(5e6), 'a log line\n'.repeat(5e5)];
    const lengths = (await embedder.embed(texts)).map((vector) => dot(vector, vector).toFixed(3));
    assert.deepEqual(lengths, Array(texts.length).fill('1.000'));
  });

  it('gives a text the same vector alone, in a batch, and beside another call', async () => {
    const [[alone], [, batched]] = await Promise.all([
      embedder.embed(['run the tests']),
      embedder.embed(['something rather longer than that', 'run the tests']),
    ]);
    assert.deepEqual(batched, alone);
  });

  it('reads both ends of a long text', async () => {
    const [page, task] = ['We moved the offsite to May. '.repeat(500), 'Recover lost git commits from the reflog.'];
    const without = await cosine(page, task);
    for (const text of [`${task} ${page}`, `${page} ${task}`]) assert.ok((await cosine(text, task)) > without + 0.1);
  });

  it('does not take texts for alike because they share a script', async () => {
    for (const pair of [
      ['После изменения миграции нужно пересобрать клиент.', 'Перед запуском тестов поднимите очередь сообщений.'],
      ['修改数据库迁移之后必须重新生成客户端。', '运行测试之前必须先启动消息队列。'],
      ['ก่อนรันเทสต์ต้องเปิดคิว', 'วันนี้อากาศเป็นอย่างไร'],
    ])
      assert.ok((await cosine(...pair)) < 0.2, pair[0]);
  });

  it('tells a rewording from another tip on the same tool', async () => {
    const lesson = 'git\ncommits lost after a reset\nLook in git reflog to recover commits lost by a hard reset.';
    const reworded = 'git\nwork disappeared after git reset --hard\nThe reflog still has the old commits.';
    const other = 'git\nforce pushing a rebased branch\nUse --force-with-lease, to keep the commits of others.';
    assert.ok((await cosine(lesson, reworded)) >= embedder.calibration.duplicate);
    assert.ok((await cosine(lesson, other)) < embedder.calibration.duplicate);
  });

  it('lets other work run between texts, and stops when cancelled', async () => {
    const embedding = embedder.embed(Array(2000).fill('run the tests'), AbortSignal.timeout(50));
    await assert.rejects(embedding, { name: 'Problem', message: /cancelled/ });
  });

  it('leaves no global Worker behind', async () => {
    await embedder.embed(['run the tests']);
    assert.equal('Worker' in globalThis, false);
  });
});
