// The embedding model that runs on this machine, with no key and no native module.
import { setImmediate } from 'node:timers/promises';
import { describeError, Problem } from '../../text/problem';
import type { Calibration, Embedder } from '../embedder';
import { downloadFiles, type DownloadOptions } from './download';
import { holdsModel, LOCAL_MODEL, MODEL_FILES } from './files';
import { DIMENSIONS, loadNetwork, type Network } from './network';
import { arbitraryDirection, splitByScript } from './scripts';

export { LOCAL_MODEL };

/** Raise the last number whenever a text would get another vector than before. */
const ID = `${LOCAL_MODEL.name}:q8:1`;

/** The first two are measured on the two recall sets in test/fixtures. */
const CALIBRATION: Calibration = {
  unrelated: 0.05,
  related: 0.345,
  // Different tips on one tool reach 0.70, and rewordings run from 0.62 to 0.91. Losing a lesson is the worse mistake.
  duplicate: 0.78,
};

/** More than the model reads from either end of a text. It spares the tokenizer the middle of a pasted file. */
const END_CHARACTERS = 1000;

/** A loaded model takes over 100 MB that is never given back, so every embedder of a folder shares one. */
const networks = new Map<string, Promise<Network>>();

/** Undefined if the folder does not hold the model. Weights and libraries load on the first `embed`. */
export function localEmbedder(folder: string): Embedder | undefined {
  if (!holdsModel(folder)) return undefined;
  return {
    id: ID,
    calibration: CALIBRATION,
    async embed(texts, signal) {
      const vectors: Float32Array[] = [];
      // One at a time: the model is quantised over its whole input, so in a batch a vector depends on its neighbours.
      for (const text of texts) {
        await setImmediate();
        if (signal?.aborted) throw new Problem('Embedding was cancelled.');
        vectors.push(await vectorOf(text, folder));
      }
      return vectors;
    },
  };
}

/** A broken or cancelled download leaves nothing that looks like a model. Throws a Problem that names the cause. */
export function downloadLocalModel(folder: string, options: DownloadOptions): Promise<void> {
  return downloadFiles(MODEL_FILES, folder, options);
}

async function vectorOf(text: string, folder: string): Promise<Float32Array> {
  const ends =
    text.length > 2 * END_CHARACTERS ? `${text.slice(0, END_CHARACTERS)}\n${text.slice(-END_CHARACTERS)}` : text;
  const { readable, share } = splitByScript(ends);
  const rest = arbitraryDirection(ends, DIMENSIONS);
  if (!share) return rest;
  const read = unit(await run(readable, folder));
  return unit(read.map((value, i) => Math.sqrt(share) * value + Math.sqrt(1 - share) * (rest[i] ?? 0)));
}

async function run(text: string, folder: string): Promise<Float32Array> {
  const loading = networks.get(folder) ?? loadNetwork(folder);
  networks.set(folder, loading);
  try {
    const network = await loading;
    return await network(text);
  } catch (error) {
    networks.delete(folder);
    throw new Problem(`The model in ${folder} could not be run (${describeError(error)}). Download it again.`);
  }
}

function unit(vector: Float32Array): Float32Array {
  const length = Math.hypot(...vector);
  return vector.map((value) => value / length);
}
