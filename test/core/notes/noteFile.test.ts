import assert from 'node:assert/strict';
import fc from 'fast-check';
import { renderNote } from '../../../src/core/notes/markdown';
import { joinNote, mergeNotes, splitNote } from '../../../src/core/notes/noteFile';
import { nameOf } from '../../../src/core/notes/topic';

describe("a note's file", () => {
  const [old, fresh] = ['# Tests\n\n1. Use npm.\n2. Use pnpm.\n', '# Tests\n\n1. Use npm.\n2. Use make.\n'];
  const pass = (file, generated) => joinNote({ ...splitNote(file, generated), generated });

  it('keeps lines that were added anywhere, once, and none of our old ones', () => {
    const additions = fc.uniqueArray(fc.tuple(fc.nat(12), fc.nat(999)), { selector: ([, n]) => n, maxLength: 5 });
    fc.assert(
      fc.property(additions, fc.constantFrom('\n', '\r\n'), (added, ending) => {
        const lines = pass('', old).split('\n');
        for (const [at, n] of added) lines.splice(at, 0, `Mine, number ${n}.`);
        const next = pass(lines.join(ending), fresh);
        for (const [, n] of added) assert.equal(next.split(`Mine, number ${n}.`).length, 2);
        assert.doesNotMatch(next, /pnpm/);
        assert.equal(pass(next, fresh), next);
      }),
    );
  });

  it('loses nothing when the markers are gone', () => {
    const next = pass(`${old}\nMine.`, fresh);
    assert.match(next, /Use make[^]*Use pnpm\.\n\nMine\./);
    assert.equal(next.split('# Tests').length, 2);
  });

  it('is merged the same either way, without what one side took out', () => {
    const note = (day, below) => joinNote({ above: '', generated: `[^1]: 2026-01-0${day}, session`, below });
    const [base, a, b] = [note(1, 'Old.\n\nKept.'), note(3, 'Kept.'), note(2, 'Old.\n\nKept.\n\nNew.')];
    for (const [ours, theirs] of [
      [a, b],
      [b, a],
    ])
      assert.equal(joinNote(mergeNotes({ base, ours, theirs })), note(3, 'Kept.\n\nNew.'));
  });

  it('refuses a newer version', () => {
    assert.throws(() => splitNote(pass('', old).replace('version 1', 'version 2')), /newer/);
  });

  it('has a name that stays in its folder, and differs for each title', () => {
    const names = ['../../etc', 'c++', 'c#', 'con', '部署', 'a b', 'a-b', 'x'.repeat(300)].map(nameOf);
    assert.equal(new Set(names).size, names.length);
    for (const name of names) assert.match(name, /^(?!con$)[a-z\d][a-z\d-]{0,70}$/);
  });

  it('drops a sentence with no source, and makes no link or tag of outside text', () => {
    const sources = [{ id: 'e', session: 's', step: 1, date: '2026-01-01', excerpt: 'x <!-- y' }];
    const tips = [
      { text: 'See ![a](http://example.com/a.png) <img>', sources },
      { text: 'Unfounded.', sources: [] },
    ];
    const { text } = renderNote({ title: 't', threads: [], tips, tipCount: 2, revisions: [], setAside: [] });
    assert.doesNotMatch(text, /Unfounded|<!--|[^\\]<img|[^\\]\]\(/);
    assert.match(text, /See .*\[\^1\]/);
  });
});
