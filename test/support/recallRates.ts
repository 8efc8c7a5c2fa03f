// Scores recall on labelled queries. A hit is a right tip among the first three; silence is no result for a query that
// no tip answers.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { cosineOf } from '../../src/core/project/recall/vectors';
import { embeddedText, relevantByMeaning } from '../../src/core/recall/fusion';
import { rank, textsOf } from '../../src/core/recall/rank';
import { indexTerms } from '../../src/core/recall/terms';
import { tipFromFields } from '../../src/core/tips/fields';
import first from '../fixtures/recall.json';
import second from '../fixtures/recallStacks.json';
import { ROOT, shared, tempFolder } from './folders';

export const SETS = [first, second];
const NOW = new Date('2027-01-01');

/** Skips the test without the shared generator. */
export function generatedTips(test, count) {
  const folder = tempFolder();
  execFileSync(process.execPath, [shared(test, 'tools/make-store.mjs'), folder, String(count)]);
  return readdirSync(folder).map((name) => parse(readFileSync(join(folder, name), 'utf8')));
}

/** A page follows each query that has an answer, and replaces each that has none. They are our dependencies' READMEs. */
export function withPages(sets, every = 1) {
  const pages = readdirSync(join(ROOT, 'node_modules'))
    .map((name) => join(ROOT, 'node_modules', name, 'README.md'))
    .filter(existsSync)
    .map((path) => readFileSync(path, 'utf8').slice(0, 2000))
    .filter((page) => page.length === 2000);
  return sets.map(({ tips, queries }) => ({
    tips,
    queries: queries
      .filter((_, i) => i % every === 0)
      .map(({ text, relevant }, i) => {
        const page = pages[i % pages.length];
        return { relevant, text: relevant.length ? `${text}\n\n${page}` : page };
      }),
  }));
}

const indexed = (fields) => {
  const tip = tipFromFields(fields, assert.fail);
  return { tip, summary: { terms: indexTerms(tip), sessions: 0, category: tip.category } };
};

/** The right tips, and others from all over the set. */
function sample(tips, relevant, size, seed) {
  const chosen = new Set(tips.filter(({ tip }) => relevant.includes(tip.id)));
  for (let i = 0; chosen.size < size; i++) chosen.add(tips[(seed + 17 * i) % tips.length]);
  return [...chosen];
}

const vectors = new Map();

async function judgeOf(embedder, task, tips) {
  const texts = tips.map(({ tip }) => embeddedText(tip));
  for (const text of [...textsOf({ task }), ...texts])
    if (!vectors.has(text)) vectors.set(text, (await embedder.embed([text]))[0]);
  const cosinesWith = (query) => texts.map((text) => cosineOf(query, vectors.get(text)));
  return (text, index) => relevantByMeaning(text, index, cosinesWith(vectors.get(text)), embedder.calibration);
}

/** Each set is a store of its own, with `crowd` added to it or cut down to `size`. Prints the rates over all sets. */
export async function assertRates(sets, least, { embedder = undefined, size = 0, crowd = [] } = {}) {
  const right = { hits: [], silence: [] };
  for (const set of sets) {
    const all = [...set.tips, ...crowd].map(indexed);
    for (const [seed, { text: task, relevant }] of set.queries.entries()) {
      const tips = size ? sample(all, relevant, size, seed) : all;
      const best = rank({ task }, tips, NOW, embedder && (await judgeOf(embedder, task, tips))).slice(0, 3);
      if (relevant.length) right.hits.push(best.some(({ found }) => relevant.includes(found.tip.id)));
      else right.silence.push(!best.length);
    }
  }
  const [hits, silence] = Object.values(right).map((answers) => answers.filter(Boolean).length / answers.length);
  const rates = `hits ${(100 * hits).toFixed(0)}%, silence ${(100 * silence).toFixed(0)}%`;
  console.log(`      ${rates}`);
  assert.ok(hits >= least.hits && silence >= least.silence, rates);
}
