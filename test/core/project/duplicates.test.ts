import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { loadCatalog } from '../../../src/core/project/store/catalog';
import { findDuplicates } from '../../../src/core/project/curation/duplicates';
import { put } from '../../support/folders';
import { sandbox } from '../../support/project';

describe('duplicates, when asked for again', () => {
  let box;
  const groups = async (threshold = undefined) => {
    const project = box.project();
    const found = await findDuplicates(project, (await loadCatalog(project)).tips, {}, threshold);
    return found.groups.map((group) => group.map(({ tip }) => tip.id).join(' '));
  };
  beforeEach(async () => {
    box = sandbox();
    box.putTip({ id: 'a', content: 'Vacuum the sqlite file after a purge.' });
    box.putTip({ id: 'b', content: 'After a purge, vacuum the sqlite file soon.' });
    assert.deepEqual(await groups(), ['a b']);
  });

  it('follow a change of wording', async () => {
    box.putTip({ id: 'b', content: 'Rotate the nginx logs.' });
    assert.deepEqual(await groups(), []);
  });

  it('follow a change of status', async () => {
    box.putTip({ id: 'b', content: 'After a purge, vacuum the sqlite file soon.', status: 'held' });
    assert.deepEqual(await groups(), []);
  });

  it('follow the threshold', async () => assert.deepEqual(await groups(1), []));

  it('outlive a damaged cache', async () => {
    const cache = join(box.project().state, 'cache');
    const name = readdirSync(cache).find((each) => each.startsWith('pairs'));
    put(cache, name, '{"stamp');
    assert.deepEqual(await groups(), ['a b']);
  });
});
