// The twenty known faults of the original CLI, by number. None may come back.
import assert from 'node:assert/strict';
import { appendFileSync, linkSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { put } from '../support/folders';
import { sandbox } from '../support/project';
import { chatReply, embeddingBy, proposal, proposing, startProvider } from '../support/provider';
import { fails, passes, story, wrongFlag } from '../support/story';

const TIP = { id: 't', content: 'Vacuum the sqlite file.' };

describe("the original CLI's faults", () => {
  let box, provider;
  const run = (...args) => box.start(args, { env: { ...box.env, ...provider.env } }).done;
  const sent = () => provider.requests.map(({ text }) => text).join('\n');
  const answering = (chat) =>
    (provider.answer = (request) => (request.body.input ? embeddingBy(/alpha/, /beta/, /sqlite/) : chat)(request));
  const file = () => readFileSync(join(box.store, 't.yaml'), 'utf8');
  beforeEach(async () => {
    box = sandbox();
    box.putTip(TIP);
    provider = await startProvider();
    answering(proposing());
  });
  afterEach(() => provider.close());

  it('1: parallel feedback all counts', async () => {
    await Promise.all(Array.from({ length: 8 }, () => run('feedback', 't', 'success')));
    assert.match(file(), /success_count: 8/);
  });

  it('2: a file is replaced, and never written in place', () => {
    linkSync(join(box.store, 't.yaml'), join(box.root, 'before'));
    const before = file();
    box.tips('feedback', 't', 'success');
    assert.deepEqual([readFileSync(join(box.root, 'before'), 'utf8'), file() === before], [before, false]);
  });

  it('3: feedback keeps comments, and writes no path', () => {
    appendFileSync(join(box.store, 't.yaml'), '# checked in March\n');
    box.tips('feedback', 't', 'success');
    assert.deepEqual([file().includes('# checked in March'), file().includes(box.root)], [true, false]);
  });

  it('4: consolidate adds the counts up, and archives the survivor too', () => {
    for (const id of ['t', 'u']) box.putTip({ ...TIP, id, effectiveness: { applied_count: 9, success_count: 9 } });
    box.tips('consolidate');
    assert.deepEqual(
      [box.json('list')[0].effectiveness.success_count, box.files('.tips/.archive')],
      [18, ['t.yaml', 'u.yaml']],
    );
  });

  it("5: a model's ids and counters are ignored", async () => {
    answering(
      proposing(
        ...['Mind the alpha.', 'Mind the beta ones.'].map((content) => ({
          id: 't',
          content,
          cites: [3],
          effectiveness: { applied_count: 9 },
        })),
      ),
    );
    await run('extract', box.put('a.jsonl', story(passes('ls'), passes('make all'))));
    assert.deepEqual(
      [box.json('list').map(({ effectiveness }) => effectiveness.applied_count), file().includes('Vacuum')],
      [[0, 0, 0], true],
    );
  });

  it('6: a tip deleted by hand can be extracted again', () => {
    const path = box.put('a.jsonl', story(...wrongFlag()));
    rmSync(join(box.store, `${box.json('extract', path).created[0].id}.yaml`));
    assert.equal(box.json('extract', path).created.length, 1);
  });

  it('7: a key reaches neither the provider nor, from its reply, a tip', async () => {
    const key = `sk-proj-PLANTED${'x'.repeat(30)}`;
    answering(proposing({ cites: [2], content: `Deploy with the key ${key}.`, tags: [key], domain: key }));
    const path = box.put('a.jsonl', story(fails(`deploy --key=${key}`, `Error: ${key} was refused`)));
    await run('extract', path, '--dry-run');
    await run('extract', path);
    assert.match(sent(), /deploy --key/);
    assert.deepEqual([box.files().length, /planted/i.test(sent() + box.tips('list', '--json'))], [2, false]);
  });

  it('8: an error in the middle of a long log is sent, in a small request', async () => {
    const routine = (from) => Array.from({ length: 20_000 }, (_, i) => `$ ls ${from + i}\nok\n`).join('');
    await run(
      'extract',
      box.put('a.log', `${routine(0)}$ make ship\nerror: the needle is bent\n${routine(20_000)}`),
      '--no-analyze',
    );
    assert.deepEqual([sent().includes('the needle is bent'), sent().length < 50_000], [true, true]);
  });

  it('9: five million blank lines are read', () => {
    assert.equal(box.json('analyze', box.put('a.log', `$ make\n${'\n'.repeat(5e6)}done`)).totals.tool_calls, 1);
  });

  it('10: a wrong section and a missing file are errors, and a fenced reply is not', async () => {
    const path = box.put('a.md', '# Notes\n\nThe build failed until the cache was cleared.\n');
    assert.deepEqual(
      [(await run('extract', path, '--section', 'Ntoes')).status, (await run('import', 'gone.md')).status, sent()],
      [1, 1, ''],
    );
    answering(() =>
      chatReply(
        `\`\`\`json\n${JSON.stringify({ tips: [proposal({ cites: [2], content: 'Clear the alpha cache first.' })] })}\n\`\`\``,
      ),
    );
    assert.match((await run('extract', path)).stdout, /Extracted 1 tip/);
  });

  it('11: a baking question gets nothing', () => {
    assert.deepEqual(
      [box.json('query', 'how long to bake sourdough').results, box.tips('inject', 'how long to bake sourdough')],
      [[], ''],
    );
  });

  it('12: Chinese, Russian and two-letter queries work with no key', () => {
    const cases = {
      zh: ['先备份数据库再迁移。', '数据库迁移'],
      ru: ['Сначала очистите кэш сборки.', 'очистить кэш'],
      uv: ['Add packages with uv.', 'uv'],
    };
    for (const [id, [content]] of Object.entries(cases)) box.putTip({ id, content });
    for (const [id, [, query]] of Object.entries(cases))
      assert.deepEqual(
        box.json('query', query).results.map((tip) => tip.id),
        [id],
      );
  });

  it('13: --max-tokens is a limit, and never yields headings alone', () => {
    for (let i = 0; i < 6; i++)
      box.putTip({ id: `z${i}`, content: `sqlite ${'数据库需要先备份{};'.repeat(2 + 4 * i)} ${i}` });
    for (const budget of [5, 50, 100, 500]) {
      const block = box.tips('inject', 'sqlite', '--max-tokens', String(budget));
      assert.ok(countTokens(block) <= budget && (budget === 5 ? block === '' : /\((?:t|z\d)\)/.test(block)));
    }
  });

  it('14: a search that falls back to words says why', async () => {
    await run('reindex');
    const search = async () => {
      const { stdout, stderr } = await run('query', 'sqlite', '--json');
      return `${JSON.parse(stdout).method} ${JSON.parse(stdout).results.length} ${stderr}`;
    };
    assert.equal(await search(), 'semantic 1 ');
    provider.answer = () => ({ status: 401, body: { error: { message: 'No' } } });
    assert.match(await search(), /^lexical 1 .*rejected the key/);
    provider.answer = embeddingBy(/sqlite/);
    assert.match(await search(), /^lexical 1 .*do not fit/);
    await run('reindex');
    assert.equal(await search(), 'semantic 1 ');
    const cache = join(box.project().state, 'cache');
    put(
      cache,
      readdirSync(cache).find((name) => name.startsWith('vectors')),
      'corrupt',
    );
    assert.match(await search(), /^lexical 1 .*reindex/);
  });

  it('15: the block gives ids', () => assert.match(box.tips('inject', 'sqlite'), /\(t\)/));

  it('16: a field of another type stops no command', () => {
    box.putTip({ id: 'odd', content: 404, steps: 'One step', negative_example: ['a', 'b'] });
    box.putTip({ id: 'worse', content: { a: { b: 1 } } });
    for (const args of [['inject', 'sqlite'], ['query', 'sqlite'], ['health']]) {
      const { status, stdout, stderr } = box.try(args);
      assert.deepEqual([status, /worse\.yaml:\d+/.test(stdout + stderr)], [0, true]);
    }
  });

  it('17: feedback refuses a typo, and counts neither SUCCESS nor irrelevant as a failure', () => {
    assert.equal(box.try(['feedback', 't', 'sucess']).status, 1);
    for (const word of ['SUCCESS', 'irrelevant', 'irrelevant', 'irrelevant']) box.tips('feedback', 't', word);
    assert.equal(box.json('show', 't').badge, 'promising');
  });

  it('18: with --json, stdout is JSON alone', async () => {
    const path = box.put('a.jsonl', story(...wrongFlag()));
    assert.equal(JSON.parse((await run('analyze', path, '--json')).stdout).outcome, 'recovery');
    assert.equal(JSON.parse((await run('contrast', path, path, '--json')).stdout).length, 1);
  });

  it('19: a duplicate is not reported as extracted, and a new seed is not stale', () => {
    const path = box.put('a.jsonl', story(...wrongFlag()));
    assert.deepEqual(
      [1, 2].map(() => JSON.parse(box.tips('import', path)).tips),
      [1, 0],
    );
    box.tips('seed');
    assert.deepEqual(
      box.json('health').stale.map(({ id }) => id),
      ['t'],
    );
  });

  it('20: a query loads no YAML parser once the tips are known, and a vector takes a byte a dimension', async () => {
    provider.answer = ({ body }) => ({ body: { data: body.input.map(() => ({ embedding: Array(1536).fill(0.1) })) } });
    await run('reindex');
    const cache = join(box.project().state, 'cache');
    assert.ok(
      statSync(
        join(
          cache,
          readdirSync(cache).find((name) => name.startsWith('vectors')),
        ),
      ).size < 1600,
    );
    const spy =
      "const fs = require('fs'), read = fs.readFileSync; fs.readFileSync = (...args) => (console.error(args[0]), read(...args))";
    const probe = box.put('probe.cjs', spy);
    const { stderr } = box.try(['query', 'sqlite'], { env: { ...box.env, NODE_OPTIONS: `--require "${probe}"` } });
    assert.deepEqual([/cli-query/.test(stderr), /vendor/.test(stderr)], [true, false]);
  });
});
