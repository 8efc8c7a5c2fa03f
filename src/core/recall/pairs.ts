// Which pairs of tips are worth comparing. Tips are filed under a few keys each, and meet only those filed with them.
import type { Profile } from './likeness';

/** A tip meets at most this many others under one key, which keeps the work near linear. */
const NEIGHBOURS = 50;

type Key = string | number;

/** For each tip in turn, the positions of the earlier tips that share a key with it, in order. */
export function* neighbours(keys: Key[][]): Generator<[position: number, earlier: Int32Array]> {
  const filed = new Map<Key, number[]>();
  const lastMet = new Int32Array(keys.length).fill(-1);
  const met = new Int32Array(keys.length);
  for (let position = 0; position < keys.length; position++) {
    let count = 0;
    for (const key of keys[position]!) {
      const others = filed.get(key) ?? filed.set(key, []).get(key)!;
      for (let i = 0; i < others.length; i++) {
        const other = others[i]!;
        if (lastMet[other] !== position) met[count++] = other;
        lastMet[other] = position;
      }
      if (others.length < NEIGHBOURS) others.push(position);
    }
    yield [position, met.slice(0, count).sort()];
  }
}

/**
 * Each tip's rarest words, up to where the rest of its words could not reach the threshold by themselves. Two tips
 * whose `wordLikeness` reaches it then have a key in common: the rarest word that they share.
 */
export function wordKeys(profiles: Profile[], threshold: number): string[][] {
  const holders = new Map<string, number>();
  for (const { weights } of profiles)
    for (const term of weights.keys()) holders.set(term, (holders.get(term) ?? 0) + 1);
  const order = new Map([...holders].sort((a, b) => a[1] - b[1]).map(([term], place) => [term, place]));
  return profiles.map(({ key, weights, length }) => {
    const keys = [`=${key}`];
    let spare = (1 - threshold ** 2) * length ** 2;
    for (const term of [...weights.keys()].sort((a, b) => order.get(a)! - order.get(b)!)) {
      if (spare < 0) break;
      keys.push(term);
      spare -= weights.get(term)! ** 2;
    }
    return keys;
  });
}

/**
 * On which side of the store's mean a vector lies, in each run of its dimensions. Near vectors agree throughout some
 * run, and others seldom do. A run is as long as it takes to have about one key for each tip. A few tips all get
 * the same key.
 */
export function vectorKeys(vectors: (Float32Array | undefined)[]): number[][] {
  const known = vectors.filter((vector) => vector !== undefined);
  if (known.length <= NEIGHBOURS) return vectors.map((vector) => (vector ? [0] : []));
  const mean = new Float32Array(known[0]!.length);
  for (const vector of known) for (let d = 0; d < mean.length; d++) mean[d]! += vector[d]! / known.length;
  const run = Math.ceil(Math.log2(known.length));
  return vectors.map((vector) => {
    const keys: number[] = [];
    for (let start = 0; vector && start + run <= mean.length; start += run) {
      let key = start;
      for (let d = start; d < start + run; d++) key = 2 * key + Number(vector[d]! > mean[d]!);
      keys.push(key);
    }
    return keys;
  });
}
