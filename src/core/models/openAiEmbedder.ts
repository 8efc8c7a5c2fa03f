import { redact } from '../text/redact';
import { ModelProblem } from './chat';
import type { Calibration, Embedder } from './embedder';
import type { Endpoint } from './providers';

/** Gemini's limit. */
const BATCH = 100;
/** llama.cpp refuses an input of over 512 tokens, and a tip's point is made long before that. */
const MAX_CHARACTERS = 1200;
/** Someone is waiting for a search. */
const FOR_ONE_TEXT = { timeoutMs: 5000, attempts: 1 };

// Not measured: `duplicate` is the original CLI's, and the others follow the ranges that each family is known for.
const OPENAI: Calibration = { unrelated: 0.15, related: 0.5, duplicate: 0.8 };
const NARROW: Calibration = { unrelated: 0.55, related: 0.78, duplicate: 0.93 };

export function openAiEmbedder(endpoint: Endpoint, model: string): Embedder {
  return {
    id: `${model} at ${endpoint.title}`,
    calibration: /text-embedding-3|minilm/i.test(model) ? OPENAI : NARROW,
    async embed(texts, signal) {
      const { explain, PATIENT, Refusal, request } = await import('./openAiClient');
      const vectors: Float32Array[] = [];
      for (let start = 0; start < texts.length; start += BATCH) {
        const input = texts
          .slice(start, start + BATCH)
          .map((text) => redact(text).slice(0, MAX_CHARACTERS).trim() || '-');
        const { data } = await request(
          endpoint,
          texts.length === 1 ? FOR_ONE_TEXT : PATIENT,
          (client) => client.embeddings.create({ model, input, encoding_format: 'float' }, { signal }),
          signal,
        ).catch((error: unknown) => {
          throw error instanceof Refusal ? explain(endpoint, error) : error;
        });
        if (
          !Array.isArray(data) ||
          data.length !== input.length ||
          !data.every(({ embedding }) => Array.isArray(embedding))
        ) {
          throw new ModelProblem(`${endpoint.title} did not send one vector for each text.`);
        }
        // Gemini leaves out the index of the first.
        for (const { embedding } of data.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0))) {
          const length = Math.hypot(...embedding) || 1;
          vectors.push(Float32Array.from(embedding, (value) => value / length));
        }
      }
      return vectors;
    },
  };
}
