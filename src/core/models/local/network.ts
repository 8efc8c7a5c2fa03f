// Runs the model: ONNX Runtime's WebAssembly build, on the calling thread.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isMainThread } from 'node:worker_threads';
import { TOKENIZER, WEIGHTS } from './files';

export const DIMENSIONS = 384;
/** Time grows with length, and the model was trained on texts of at most this many tokens. */
const MAX_TOKENS = 128;

/** Gives the sum of a text's token vectors, which points the same way as their mean. */
export type Network = (text: string) => Promise<Float32Array>;

export async function loadNetwork(folder: string): Promise<Network> {
  const [{ Tokenizer }, { env, InferenceSession, Tensor }, vocabulary, weights] = await Promise.all([
    import('@huggingface/tokenizers'),
    import('onnxruntime-web'),
    readFile(join(folder, TOKENIZER.path), 'utf8'),
    readFile(join(folder, WEIGHTS.path)),
  ]);
  const tokenizer = new Tokenizer(JSON.parse(vocabulary) as object, {});
  env.wasm.numThreads = 1;
  env.logLevel = 'fatal';
  await postponeOptimisation();
  const session = await keepingGlobalWorker(() =>
    // Optimising the graph takes 150 ms, and saves 1 ms a text.
    InferenceSession.create(weights, { graphOptimizationLevel: 'disabled', logSeverityLevel: 4 }),
  );

  return async (text) => {
    const all = tokenizer.encode(text).ids;
    const ids = all.length > MAX_TOKENS ? [...all.slice(0, MAX_TOKENS / 2), ...all.slice(-MAX_TOKENS / 2)] : all;
    const row = (values: number[]): InstanceType<typeof Tensor> =>
      new Tensor('int64', BigInt64Array.from(values, BigInt), [1, values.length]);
    const { last_hidden_state } = await session.run({
      input_ids: row(ids),
      attention_mask: row(ids.map(() => 1)),
      token_type_ids: row(ids.map(() => 0)),
    });
    const sum = new Float32Array(DIMENSIONS);
    (last_hidden_state?.data as Float32Array).forEach((value, i) => {
      sum[i % DIMENSIONS] = (sum[i % DIMENSIONS] ?? 0) + value;
    });
    return sum;
  };
}

/**
 * V8 recompiles the runtime's start-up code in the background, and Node waits for that before it exits: half a second
 * on one query. With this budget only the arithmetic of a long run is recompiled. The setting holds for the whole
 * process, so it is not made in the editor's, which is not ours and does not exit.
 */
async function postponeOptimisation(): Promise<void> {
  if (!isMainThread || process.versions.electron) return;
  (await import('node:v8')).setFlagsFromString('--wasm-tiering-budget=2000000000');
}

/** The runtime sets a global `Worker`, from which other extensions would conclude that they are in a browser. */
async function keepingGlobalWorker<T>(start: () => Promise<T>): Promise<T> {
  const before = Object.getOwnPropertyDescriptor(globalThis, 'Worker');
  try {
    return await start();
  } finally {
    if (before) Object.defineProperty(globalThis, 'Worker', before);
    else Reflect.deleteProperty(globalThis, 'Worker');
  }
}
