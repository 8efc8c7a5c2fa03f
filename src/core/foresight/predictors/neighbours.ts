// The past stretches of calls that are nearest to this one. They are embedded by hashing their words, which covers as
// many mistakes as a sentence model does: see docs/foresight.md.
import { checksumOf } from '../../text/checksum';
import { memoised, weaklyMemoised } from '../../text/memo';
import { aheadIn, recentAt, type Predictor } from './predictor';
import { DOUBT, rounded } from './tables';

/** Stretches that stand for many like them, each with how often a tip was needed after those. */
type Model = { vector: string; chances: Record<string, number> }[];

const DIMENSIONS = 48;
const STRETCH = 6;
/** Each call counts this much of the one after it. */
const DECAY = 0.7;
const NEAR = 0.5;
const MAX_KEPT = 60;
/** Of those before a need, at even steps. Each is compared with every stretch. */
const MAX_CANDIDATES = 200;
const UNIT = 127;

/** Of a call's name, and of its first word. */
const hashesOf = memoised((name: string) =>
  [name, name.split(' ', 1)[0] ?? ''].map((word) => parseInt(checksumOf(word), 36) >>> 8),
);

const sums = new Float64Array(DIMENSIONS);

function embed(recent: string[][]): Int8Array {
  sums.fill(0);
  for (let at = recent.length - 1, weight = 1; at >= Math.max(0, recent.length - STRETCH); at--, weight *= DECAY)
    for (const name of recent[at]!)
      for (const hash of hashesOf(name)) sums[hash % DIMENSIONS]! += hash & 0x10000 ? weight : -weight;
  let squares = 0;
  for (let d = 0; d < DIMENSIONS; d++) squares += sums[d]! ** 2;
  const scale = UNIT / (Math.sqrt(squares) || 1);
  const vector = new Int8Array(DIMENSIONS);
  for (let d = 0; d < DIMENSIONS; d++) vector[d] = Math.round(scale * sums[d]!);
  return vector;
}

function isNear(a: Int8Array, b: Int8Array, start = 0): boolean {
  let sum = 0;
  for (let d = 0; d < DIMENSIONS; d++) sum += a[d]! * b[start + d]!;
  return sum >= NEAR * UNIT * UNIT;
}

/** The length of each is a multiple of three, so their encodings can be joined. */
const centresOf = weaklyMemoised(
  (model: Model) => new Int8Array(Buffer.from(model.map(({ vector }) => vector).join(''), 'base64')),
);

export const neighbours: Predictor<Model> = {
  name: 'nearest trajectories',

  train({ runs }) {
    const stretches = runs.flatMap((run) =>
      aheadIn(run).map((tips, at) => ({ run, tips, vector: embed(recentAt(run, at)) })),
    );
    const before = stretches.filter(({ tips }) => tips.size);
    const step = Math.ceil(before.length / MAX_CANDIDATES);
    const centres: Int8Array[] = [];
    for (const { vector } of before.filter((_, i) => i % step === 0))
      if (!centres.some((centre) => isNear(centre, vector))) centres.push(vector);
    const model = centres
      .map((centre) => {
        const near = stretches.filter(({ vector }) => isNear(centre, vector));
        const sessions = new Set(near.map(({ run }) => run)).size;
        const chances: Record<string, number> = {};
        for (const { tips } of near) for (const tip of tips) chances[tip] = (chances[tip] ?? 0) + 1 / near.length;
        for (const [tip, share] of Object.entries(chances))
          chances[tip] = rounded((share * sessions) / (sessions + DOUBT));
        return { sessions, chances, vector: Buffer.from(centre.buffer).toString('base64') };
      })
      .filter(({ sessions }) => sessions > 1)
      .sort((a, b) => b.sessions - a.sessions)
      .slice(0, MAX_KEPT);
    return model.length ? model.map(({ vector, chances }) => ({ vector, chances })) : undefined;
  },

  score(model, recent) {
    const centres = centresOf(model);
    const vector = embed(recent);
    const near = model.filter((_, i) => isNear(vector, centres, i * DIMENSIONS));
    const scores: Record<string, number> = {};
    for (const { chances } of near)
      for (const tip in chances) scores[tip] = (scores[tip] ?? 0) + chances[tip]! / near.length;
    return scores;
  },
};
