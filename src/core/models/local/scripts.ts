// The model reads only the Latin script. To it, any two Russian or Chinese texts are alike (cosines of 0.4 to 0.7) and
// any two Thai texts the same. So what it can't read is kept from it, and takes a direction of its own instead.
import { createHash } from 'node:crypto';

/** From Greek on, but for Vietnamese letters and the blocks of punctuation and symbols. */
const OTHER_SCRIPTS = /[\u0370-\u1dff\u1f00-\u1fff\u2c00-\ud7ff\uf900-\ufdff\ufe70-\ufefc]+/g;

export interface Reading {
  readable: string;
  /** The part of the letters that the model can read, from 0 to 1. */
  share: number;
}

export function splitByScript(text: string): Reading {
  const plain = text.normalize('NFKC');
  const unreadable = plain.match(OTHER_SCRIPTS)?.join('') ?? '';
  const readable = plain.replace(OTHER_SCRIPTS, ' ');
  const letters = readable.replace(/[^a-z]/gi, '').length;
  return { readable, share: letters && letters / (letters + unreadable.length) };
}

/** Of unit length, the same for the same text, and nearly at right angles to every other vector. */
export function arbitraryDirection(text: string, dimensions: number): Float32Array {
  // Not SHAKE, which would give enough bits at once: Electron does not have it.
  const bits = createHash('sha512').update(text).digest();
  const step = 1 / Math.sqrt(dimensions);
  return Float32Array.from({ length: dimensions }, (_, i) => (((bits[i >> 3] ?? 0) >> (i & 7)) & 1 ? step : -step));
}
