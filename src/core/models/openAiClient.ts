// What chat and embeddings share when they speak OpenAI's protocol: the client, retries, and errors by cause.
import { setTimeout as sleep } from 'node:timers/promises';
import OpenAI from 'openai';
import { asObject, asString, parseJson } from '../text/json';
import { oneLine } from '../text/phrases';
import { redact } from '../text/redact';
import { ModelProblem } from './chat';
import type { Endpoint } from './providers';

export interface Patience {
  timeoutMs: number;
  attempts: number;
}

/** A local model on a laptop can take minutes over one reply. */
export const PATIENT: Patience = { timeoutMs: 180_000, attempts: 4 };
const LONGEST_WAIT_MS = 30_000;

/** An error as any of the providers sends it. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

/** OpenRouter sends errors with status 200, and Gemini wraps them in an array. The client library sees neither. */
async function checkedFetch(url: string | URL | Request, init?: RequestInit): Promise<Response> {
  // A redirect would take the transcript to a host that the user did not choose.
  const response = await fetch(url, { ...init, redirect: 'error' });
  const text = await response.text();
  const body = asObject([parseJson(text)].flat()[0]);
  const error = body.error ?? asObject([body.choices].flat()[0]).error;
  if (response.ok && !error) return new Response(text, { headers: { 'content-type': 'application/json' } });
  const { code, type, param, message } = asObject(error);
  const details = [asString(message) || asString(error) || text, asString(param), asString(code), asString(type)]
    .filter(Boolean)
    .join(' | ');
  const retryAfter = Number(
    response.headers.get('retry-after-ms') ?? Number(response.headers.get('retry-after') ?? NaN) * 1000,
  );
  const status = !response.ok ? response.status : typeof code === 'number' && code >= 400 && code < 600 ? code : 502;
  return Response.json({ error: { message: details, retryAfter } }, { status });
}

/** Throws a Refusal for a request that the provider can't accept as it is, and a ModelProblem for all else. */
export async function request<T>(
  endpoint: Endpoint,
  { timeoutMs, attempts }: Patience,
  send: (client: OpenAI) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const { title, url, key, organization = null, project = null } = endpoint;
  if (!/^https?:\/\//.test(url) || !URL.canParse(url))
    throw new ModelProblem(`The model's address must start with http:// or https://; found "${url}".`);
  const client = new OpenAI({
    baseURL: url,
    apiKey: key ?? 'none',
    organization,
    project,
    timeout: timeoutMs,
    maxRetries: 0,
    fetch: checkedFetch,
    logLevel: 'off',
  });
  for (let attempt = 1; ; attempt++) {
    try {
      return await send(client);
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof OpenAI.APIConnectionTimeoutError)
        throw new ModelProblem(`${title} did not answer within ${timeoutMs / 1000} s.`);
      if (error instanceof OpenAI.APIConnectionError) throw new ModelProblem(`${title} could not be reached.`);
      if (!(error instanceof OpenAI.APIError))
        throw new ModelProblem(`${title} sent something that is not an API reply. Check its address.`);
      const { message, retryAfter } = asObject(error.error);
      const said = oneLine(redact(key ? asString(message).replaceAll(key, '[key]') : asString(message)), 300);
      const refusal = new Refusal(Number(error.status), said, typeof retryAfter === 'number' ? retryAfter : undefined);
      const wait = refusal.retryAfterMs ?? 500 * 2 ** attempt;
      if (!isPassing(refusal) || attempt >= attempts || wait > LONGEST_WAIT_MS)
        throw isMalformed(refusal) ? refusal : explain(endpoint, refusal);
      await sleep(wait, undefined, { signal });
    }
  }
}

const isOutOfCredit = ({ status, message }: Refusal): boolean => status === 402 || /insufficient_quota/.test(message);
const isBadKey = ({ status, message }: Refusal): boolean =>
  status === 401 || /API key (?:not valid|expired)/i.test(message);
const isMalformed = (refusal: Refusal): boolean => [400, 422].includes(refusal.status) && !isBadKey(refusal);

function isPassing(refusal: Refusal): boolean {
  // llama.cpp answers an input that is too long with a 500.
  const tooLong = /too large|context size/i.test(refusal.message);
  return ([408, 409, 429].includes(refusal.status) || refusal.status >= 500) && !isOutOfCredit(refusal) && !tooLong;
}

export function explain({ title }: Endpoint, refusal: Refusal): ModelProblem {
  const { status, message } = refusal;
  const causes: [boolean, string][] = [
    [isOutOfCredit(refusal), 'says that the account is out of credit'],
    [isBadKey(refusal), 'rejected the key'],
    [status === 404, 'has no such model or address; choose another model'],
    [status === 429, 'is limiting the rate of requests'],
    [status >= 500, 'failed on its side'],
  ];
  const cause = causes.find(([applies]) => applies)?.[1] ?? 'refused the request';
  return new ModelProblem(
    `${title} ${cause} (${status}: ${message.split(' | ', 1)[0]}).`,
    status === 400 || status === 403,
  );
}
