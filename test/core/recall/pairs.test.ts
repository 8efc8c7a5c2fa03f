import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { profileOf, relationOf, wordLikeness } from '../../../src/core/recall/likeness';
import { neighbours, vectorKeys, wordKeys } from '../../../src/core/recall/pairs';
import set from '../../fixtures/recallStacks.json';

const pairsOf = (keys) =>
  new Set([...neighbours(keys)].flatMap(([j, earlier]) => [...earlier].map((i) => `${i} ${j}`)));
const noise = (seed) => new Int8Array(createHash('shake256', { outputLength: 384 }).update(seed).digest());

describe('the pairs of tips that are compared', () => {
  it('include all that are alike in words, at any threshold', () => {
    const shortened = ({ content }) => [0, 2, 5].map((words) => content.split(' ').slice(words).join(' '));
    const profiles = set.tips.flatMap(shortened).map((content) => profileOf({ content }));
    for (const threshold of [0.5, 0.85, 1]) {
      const pairs = pairsOf(wordKeys(profiles, threshold));
      for (const [j, b] of profiles.entries())
        for (const [i, a] of profiles.slice(0, j).entries())
          assert.ok(wordLikeness(a, b) < threshold || pairs.has(`${i} ${j}`), `${a.key} / ${b.key}`);
    }
  });

  it('include near vectors, and few others', () => {
    const vectors = Array.from({ length: 1000 }, (_, i) => {
      const own = noise(`own ${i}`);
      return Float32Array.from(noise(`shared ${i >> 1}`), (value, d) => value + own[d] / 3);
    });
    const pairs = pairsOf(vectorKeys(vectors));
    assert.ok(vectors.filter((_, i) => i % 2 && pairs.has(`${i - 1} ${i}`)).length >= 495);
    assert.ok(pairs.size < 25_000, `${pairs.size}`);
  });

  it('include every pair of a few vectors', () => {
    assert.deepEqual([...pairsOf(vectorKeys([Float32Array.of(1), undefined, Float32Array.of(-1)]))], ['0 2']);
  });

  it('grow in step with the tips when all share a key', () => {
    assert.ok(pairsOf(Array(2000).fill(['same'])).size <= 2000 * 50);
  });
});

describe('two tips that are alike', () => {
  it('do not conflict because only one of them says "before"', () => {
    const [a, b] = ['Fetch the tags before a release, always.', 'Fetch the tags for a release rather than guess.'];
    assert.equal(relationOf(profileOf({ content: a }), profileOf({ content: b })), 'same');
  });
});
