import assert from 'node:assert/strict';
import { bandIn, packWords } from '../../../src/core/recall/wordList';

describe('the packed word list', () => {
  const words = Array.from({ length: 3000 }, (_, i) => i.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]));
  const list = packWords(words);

  it('finds every word, the later in no lower a band', () => {
    const bands = words.map((word) => bandIn(list, word));
    assert.ok(bands.every((band, i) => band >= (bands[i - 1] ?? 0)));
    assert.deepEqual([bands[0], bands.at(-1)], [0, 14]);
  });

  it('finds no other', () => {
    for (const word of ['', '-f', 'aaaa', 'zzzz', 'é']) assert.equal(bandIn(list, word), undefined);
  });
});
