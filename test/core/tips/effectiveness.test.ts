import assert from 'node:assert/strict';
import { badgeOf } from '../../../src/core/tips/effectiveness';

describe('badges', () => {
  it('follow from the counts and the age', () => {
    const now = new Date('2026-06-01');
    for (const [badge, applied_count, success_count, irrelevant_count, created = '2026-05-20'] of [
      ['untested', 0, 0, 0],
      ['untested', 4, 0, 4],
      ['stale', 0, 0, 0, '2026-04-01'],
      ['promising', 2, 2, 0],
      ['proven', 5, 4, 0],
      ['proven', 6, 3, 3],
      ['doubtful', 1, 0, 0],
      ['unreliable', 4, 1, 0],
    ]) {
      assert.equal(badgeOf({ created, effectiveness: { applied_count, success_count, irrelevant_count } }, now), badge);
    }
  });
});
