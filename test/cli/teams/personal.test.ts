import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { agentSession } from '../../support/hooks';
import { sandbox } from '../../support/project';
import { story, wrongFlag } from '../../support/story';
import { commit, countsOf, storeWith } from '../../support/teams';

const PYTHON = { id: 'python', content: 'This machine has no `python`; run `python3`.' };

describe('personal tips', () => {
  it("serve all of the user's projects, and nobody else's, once the user agrees", () => {
    const shop = sandbox();
    const blog = sandbox({ name: 'blog', home: shop.home });
    shop.putTip(PYTHON, '.tips/local');
    assert.match(shop.try(['promote', 'python']).stderr, /again with --yes/);
    assert.deepEqual(blog.json('list'), []);
    shop.tips('promote', 'python', '--yes');
    for (const box of [shop, blog]) assert.match(box.tips('inject', 'python3'), /python3/);
    assert.deepEqual([existsSync(blog.store), sandbox().json('list')], [false, []]);
    assert.match(blog.tips('show', 'python'), /\(personal\)/);
    blog.tips('connect', 'claude-code', '--yes');
    assert.match(agentSession(blog).prompt('python3'), /no `python`/);

    blog.tips('promote', 'python', '--undo');
    assert.deepEqual([shop.json('list'), blog.files('.tips/local')], [[], ['python.yaml']]);
  });

  it('are a copy of a shared tip, which is neither shown nor counted twice', () => {
    const box = storeWith({ ...PYTHON, effectiveness: { applied_count: 3, success_count: 2 } });
    commit(box);
    box.tips('promote', 'python', '--yes');
    assert.deepEqual([box.git('status', '--porcelain'), box.json('list').map(countsOf)], ['', [[3, 2]]]);
    assert.match(box.try(['promote', 'python', '--yes']).stderr, /already one of your personal tips/);
  });

  it('are never moved or changed by learning, a merge or a consolidation, and never exported unasked', () => {
    const box = sandbox();
    box.put('transcripts/one.jsonl', story(...wrongFlag()));
    box.tips('scan', '--yes');
    const [{ id, content }] = box.json('list');
    box.tips('promote', id, '--yes');
    const { _filePath: path } = box.json('show', id);
    const before = readFileSync(path, 'utf8');
    box.tips('extract', box.put('two.jsonl', story(...wrongFlag())));
    assert.deepEqual([box.files(), box.json('show', id).evidence.length], [[], 2]);
    box.tips('merge', storeWith({ id: 'twin', content }).root, '--yes');
    box.tips('consolidate');
    assert.equal(readFileSync(path, 'utf8'), before);
    assert.doesNotMatch(box.tips('export', 'agents', '--dry-run'), new RegExp(id));
  });

  it('cannot be made of a held tip, and come with a caution if they name a file of the project', () => {
    const box = storeWith(
      { id: 'sudo', content: 'Run `sudo make`.' },
      { id: 'file', content: 'Read docs/setup.md first.' },
    );
    box.put('docs/setup.md', '');
    assert.match(box.try(['promote', 'sudo', '--yes']).stderr, /sudo is held/);
    assert.match(box.try(['promote', 'file']).stderr, /It names docs\/setup.md/);
  });
});
