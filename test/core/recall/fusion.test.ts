import assert from 'node:assert/strict';
import { embeddedText, relevantByMeaning } from '../../../src/core/recall/fusion';
import { relevantTo } from '../../../src/core/recall/relevance';
import { indexTerms } from '../../../src/core/recall/terms';
import { tipFromFields } from '../../../src/core/tips/fields';
import set from '../../fixtures/recall.json';

const CALIBRATION = { unrelated: 0.05, related: 0.5, duplicate: 0.8 };
/** Of the usual length, and with no word of any tip. */
const TASK = 'why has my saved customer archive grown so huge lately';
const tip = (fields) => tipFromFields({ id: 'a', ...fields }, assert.fail);
const indexOf = (...contents) => contents.map((content) => indexTerms(tip({ content })));
const byPosition = (found) => found.toSorted((a, b) => a.position - b.position);
const positions = (text, index, cosines, calibration = CALIBRATION) =>
  relevantByMeaning(text, index, cosines, calibration).map(({ position }) => position);

describe('the embedded text of a tip', () => {
  it('has its subject, its lesson, its steps and its mistake', () => {
    const fields = { domain: 'git', trigger: 'pushing', content: 'Lease.', steps: ['Fetch'], negative_example: '-f' };
    assert.equal(embeddedText(tip(fields)), 'git\npushing\nLease.\nFetch\n-f');
  });

  it('leaves out what says nothing of the subject', () => {
    assert.equal(embeddedText(tip({ domain: 'general', priority: 'high', content: 'Lease.' })), 'Lease.');
  });
});

describe('recall by meaning and words', () => {
  const index = indexOf('Vacuum the sqlite file after a big delete.', 'Add Python packages with uv, never pip.');

  it('finds a tip by meaning alone, from the related cosine on', () => {
    assert.deepEqual(positions(TASK, index, [0.51, 0.05]), [0]);
    assert.deepEqual(positions(TASK, index, [0.49, 0.05]), []);
  });

  it('asks a higher cosine of a few words, and a lower one of a long text', () => {
    assert.deepEqual(positions('so huge', index, [0.55, 0.05]), []);
    assert.deepEqual(positions(`${TASK}, as finance, sales and marketing noticed in March`, index, [0.47, 0.05]), [0]);
  });

  it("does not count the name of a tip's domain twice", () => {
    const inDomain = [indexTerms(tip({ domain: 'sqlite', content: 'Vacuum the sqlite file after a big delete.' }))];
    assert.deepEqual(positions('why is my sqlite so huge', inDomain, [0.4]), []);
  });

  it('adds up a word and a cosine that are each too little', () => {
    assert.deepEqual(positions('why is my sqlite so huge', index, [0.05, 0.05]), []);
    assert.deepEqual(positions('why is my sqlite so huge', index, [0.4, 0.05]), [0]);
  });

  it('keeps a tip that shares many words, or all the keywords, whatever its cosine', () => {
    assert.deepEqual(positions('should I vacuum the sqlite file after a delete', index, [-0.2, 0]), [0]);
    assert.deepEqual(positions('pip', index, [0, -0.2]), [1]);
  });

  it('keeps what words find in a script that the model may not read', () => {
    assert.deepEqual(positions('добавь миграцию для клиента', indexOf('После миграции обнови клиент.'), [0]), [0]);
  });

  it('gives a tip on a tool only if it stands out from the others on that tool', () => {
    const helm = indexOf('Helm keeps old values.', 'Helm skips CRDs.', 'Helm hooks can hang.');
    assert.deepEqual(positions('what is wrong with my helm', helm, [0.45, 0.45, 0.45]), []);
    assert.deepEqual(positions('what is wrong with my helm', helm, [0.1, 0.45, 0.1]), [1]);
  });

  it('gives every tip where all are about the text', () => {
    assert.equal(positions(TASK, Array(500).fill(index[0]), Array(500).fill(0.7)).length, 500);
  });

  it('judges tips without vectors exactly as words do', () => {
    const all = set.tips.map((fields) => indexTerms(tip(fields)));
    const none = new Float32Array(all.length).fill(NaN);
    for (const { text } of set.queries)
      assert.deepEqual(relevantByMeaning(text, all, none, CALIBRATION), byPosition(relevantTo(text, all)), text);
  });

  it('judges the other tips by meaning when one has no vector', () => {
    assert.deepEqual(positions(TASK, index, [0.6, NaN]), [0]);
  });

  it("reads another model's cosines by its own calibration", () => {
    const narrow = { unrelated: 0.7, related: 0.85, duplicate: 0.95 };
    assert.deepEqual(positions(TASK, index, [0.75, 0.7], narrow), []);
    assert.deepEqual(positions(TASK, index, [0.86, 0.7], narrow), [0]);
  });

  it('scores between 0 and 1, the nearer tip higher', () => {
    const [near, nearer] = relevantByMeaning(TASK, index, [0.6, 1], CALIBRATION);
    assert.ok(0 < near.score && near.score < nearer.score && nearer.score < 1);
  });

  it('gives nothing from an empty store', () => {
    assert.deepEqual(positions('sqlite', [], []), []);
  });
});
