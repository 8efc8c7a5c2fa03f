import assert from 'node:assert/strict';
import * as z from 'zod/mini';
import { openAiChat } from '../../../src/core/models/openAiChat';
import { openAiEmbedder } from '../../../src/core/models/openAiEmbedder';
import { endpointOf, providerFromKeys } from '../../../src/core/models/providers';
import { askFor, requestFor } from '../../../src/core/models/structured';
import { chatReply, startProvider } from '../../support/provider';

const QUESTION = { instructions: 'Count.', material: 'a b', shape: z.object({ n: z.int() }) };
const GOOD = chatReply({ n: 2 });
const NOW = { 'retry-after-ms': '1' };

describe('the schema of a question', () => {
  it('gives a whole number no bounds that a model could copy', () => {
    assert.doesNotMatch(JSON.stringify(requestFor(QUESTION).schema), /9007199254740991/);
  });
});

describe('a provider', () => {
  let provider;
  afterEach(() => provider?.close());
  const endpoint = () => endpointOf('openai', {}, provider.env);
  async function ask(answer) {
    provider = await startProvider(answer);
    return askFor(openAiChat(endpoint(), { timeoutMs: 400, attempts: 3 }), QUESTION);
  }

  it('is chosen by the first key that is set, with the original variables', () => {
    assert.deepEqual([{}, { GEMINI_API_KEY: 'g', OPENROUTER_API_KEY: 'r', OPENAI_API_KEY: '' }].map(providerFromKeys), [
      undefined,
      'openrouter',
    ]);
    const { url, model, embeddingModel, key } = endpointOf(
      'gemini',
      {},
      { GEMINI_API_KEY: 'g', OPENAI_BASE_URL: 'http://127.0.0.1:1', TIPS_MODEL: 'm', TIPS_EMBEDDING_MODEL: 'e' },
    );
    assert.deepEqual(
      [new URL(url).host, model, embeddingModel, key],
      ['generativelanguage.googleapis.com', 'm', 'e', 'g'],
    );
    assert.equal(endpointOf('compatible', { url: 'http://127.0.0.1:1' }, { OPENAI_API_KEY: 'private' }).key, undefined);
  });

  it('is sent a strict schema, one token limit and no temperature', async () => {
    assert.deepEqual(await ask(() => GOOD), { n: 2 });
    const [{ body, headers }] = provider.requests;
    assert.deepEqual(Object.keys(body).sort(), [
      'max_tokens',
      'messages',
      'model',
      'reasoning_effort',
      'response_format',
    ]);
    assert.deepEqual(
      [body.response_format.json_schema.schema.additionalProperties, headers.authorization],
      [false, 'Bearer test-key'],
    );
  });

  for (const [name, first] of Object.entries({
    'a rate limit': {
      status: 429,
      headers: NOW,
      body: { error: { code: 'rate_limit_exceeded', message: 'Slow down' } },
    },
    "Gemini's error in an array": {
      status: 429,
      headers: NOW,
      body: [{ error: { code: 429, status: 'RESOURCE_EXHAUSTED', message: 'Quota' } }],
    },
    "OpenRouter's error inside a 200": { headers: NOW, body: { error: { code: 502, message: 'Upstream' } } },
    'JSON that is cut off': chatReply('{"n": '),
    'JSON of another shape': chatReply({ n: 'two' }),
    'an empty reply': chatReply(''),
  })) {
    it(`is asked again after ${name}`, async () => {
      assert.deepEqual([await ask((_, n) => (n === 1 ? first : GOOD)), provider.requests.length], [{ n: 2 }, 2]);
    });
  }

  it('may fence its JSON, and think aloud first', async () => {
    assert.deepEqual(await ask(() => chatReply('<think>{maybe}</think>Sure {here}:\n```json\n{"n": 2}\n```')), {
      n: 2,
    });
  });

  it('is sent no field again that it has refused', async () => {
    const refusal = (param) => ({
      status: 400,
      body: { error: { message: `Unsupported parameter: ${param}`, param } },
    });
    await ask(
      ({ body }) =>
        ['reasoning_effort', 'max_tokens', 'response_format'].filter((field) => field in body).map(refusal)[0] ?? GOOD,
    );
    assert.deepEqual(Object.keys(provider.requests.at(-1).body).sort(), ['max_completion_tokens', 'messages', 'model']);
  });

  for (const [reply, message, requests] of [
    [
      { status: 401, body: { error: { message: 'Incorrect API key: test-key' } } },
      /rejected the key \(401: Incorrect API key: \[key\]\)/,
      1,
    ],
    [{ status: 400, body: [{ error: { code: 400, message: 'API key not valid' } }] }, /rejected the key/, 1],
    [{ status: 429, body: { error: { type: 'insufficient_quota', message: 'Pay' } } }, /out of credit/, 1],
    [{ body: { error: { code: 402, message: 'No credit' } } }, /out of credit/, 1],
    [{ status: 404, body: { error: { message: 'No endpoints found' } } }, /no such model/, 1],
    [{ status: 429, headers: NOW, body: { error: { message: 'Slow' } } }, /limiting the rate/, 3],
    [
      { status: 429, headers: { 'retry-after': '3600' }, body: { error: { message: 'Tomorrow' } } },
      /limiting the rate/,
      1,
    ],
    [{ status: 500, body: { error: { code: 500, message: 'input is too large to process' } } }, /too large/, 1],
    [{ body: '<html>' }, /not an API reply/, 1],
    [{ status: 307, headers: { location: '/elsewhere' }, body: '' }, /could not be reached/, 1],
    [chatReply('{"n": '), /cut off/, 2],
    [undefined, /did not answer within 0.4 s/, 1],
  ]) {
    it(`is reported by cause, after ${requests} tries: ${message.source}`, async () => {
      await assert.rejects(
        ask(() => reply),
        { name: 'Problem', message },
      );
      assert.equal(provider.requests.length, requests);
    });
  }

  it('is sent at most 100 texts to embed at once, and may leave out the first index', async () => {
    provider = await startProvider(({ body }) => ({
      body: {
        data: body.input.map((text, i) => ({ index: i || undefined, embedding: [Number(text), 0, 1] })).reverse(),
      },
    }));
    const vectors = await openAiEmbedder(endpoint(), 'e').embed(Array.from({ length: 150 }, (_, i) => String(i)));
    assert.deepEqual(
      provider.requests.map(({ body }) => body.input.length),
      [100, 50],
    );
    assert.deepEqual([[...vectors[0]], Math.round(vectors[149][0] / vectors[149][2])], [[0, 0, 1], 149]);
  });

  it('is not believed when it merges the texts into one vector', async () => {
    provider = await startProvider(() => ({ body: { data: [{ embedding: [1] }] } }));
    await assert.rejects(openAiEmbedder(endpoint(), 'e').embed(['a', 'b']), /one vector for each text/);
  });
});
