import assert from 'node:assert/strict';
import { callNames, withMarks } from '../../../src/core/project/sessions/callMarks';

const calls = (count, prefix) =>
  Array.from({ length: count }, (_, i) => ({ type: 'call', id: `${prefix}_${i}`, outcome: { kind: 'succeeded' } }));

describe('the marks of calls', () => {
  it('differ for ids that are nearly the same', () => {
    const names = Array.from({ length: 10 }, (_, i) => callNames(withMarks('', calls(10_000, `toolu_01session${i}`))));
    assert.equal(new Set(names.flat()).size, 100_000);
  });

  it('stop at a limit, however long the transcript is', () => {
    const marks = withMarks('', calls(10_001, 'toolu_01session0'));
    assert.deepEqual([callNames(marks).length, withMarks(marks, calls(5, 'toolu_01session1'))], [10_000, marks]);
  });
});
