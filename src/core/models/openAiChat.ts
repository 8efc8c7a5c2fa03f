import type OpenAI from 'openai';
import { AMPLE_ROOM, ModelProblem, type Chat, type ChatRequest } from './chat';
import { explain, PATIENT, Refusal, request, type Patience } from './openAiClient';
import { HOSTED, type Endpoint } from './providers';

/** Thinking counts against it, so it is far above what a reply needs. */
const HOSTED_OUTPUT_TOKENS = 8000;
/** Ollama's default context is 4,096 tokens, and it cuts longer input without a word. */
const LOCAL = { room: 5000, outputTokens: 1200 };

/** What the endpoint has been found to take. It lasts, so that a refusal costs one request and not one each time. */
interface Dialect {
  limitField: 'max_completion_tokens' | 'max_tokens';
  format: 'json_schema' | 'json_object' | 'none';
  noReasoning: boolean;
}

export function openAiChat(endpoint: Endpoint, patience: Patience = PATIENT): Chat {
  const isLocal = endpoint.provider === 'compatible' || /^http:\/\/(?:localhost|127\.|\[::1\])/.test(endpoint.url);
  const dialect: Dialect = {
    limitField: endpoint.url === HOSTED.openai.url ? 'max_completion_tokens' : 'max_tokens',
    format: 'json_schema',
    noReasoning: endpoint.model === HOSTED.openai.model,
  };
  const bodyOf = ({ system, user, schema }: ChatRequest): OpenAI.ChatCompletionCreateParamsNonStreaming => ({
    model: endpoint.model,
    messages: [
      { role: 'system', content: system },
      { role: 'user', content: user },
    ],
    [dialect.limitField]: isLocal ? LOCAL.outputTokens : HOSTED_OUTPUT_TOKENS,
    ...(dialect.noReasoning && { reasoning_effort: 'none' }),
    ...(dialect.format === 'json_object' && { response_format: { type: 'json_object' } }),
    ...(dialect.format === 'json_schema' && {
      response_format: { type: 'json_schema', json_schema: { name: 'reply', strict: true, schema } },
    }),
  });

  return {
    name: `${endpoint.model} at ${endpoint.title}`,
    room: isLocal ? LOCAL.room : AMPLE_ROOM,
    async ask(question, signal) {
      for (let adaptations = 0; ; adaptations++) {
        try {
          const { choices, usage } = await request(
            endpoint,
            patience,
            (client) => client.chat.completions.create(bodyOf(question), { signal }),
            signal,
          );
          const choice = Array.isArray(choices) ? choices[0] : undefined;
          if (choice?.message?.refusal) throw new ModelProblem(`${endpoint.model} declined to answer.`, true);
          return {
            text: typeof choice?.message?.content === 'string' ? choice.message.content : '',
            tokens: usage?.total_tokens,
          };
        } catch (error) {
          if (!(error instanceof Refusal)) throw error;
          if (adaptations === 4 || !adapt(dialect, error.message)) throw explain(endpoint, error);
        }
      }
    },
  };
}

/** Drops or swaps the field that a refusal names. False if it names none. */
function adapt(dialect: Dialect, complaint: string): boolean {
  if (dialect.noReasoning && /reasoning/i.test(complaint)) dialect.noReasoning = false;
  else if (complaint.includes(dialect.limitField))
    dialect.limitField = dialect.limitField === 'max_tokens' ? 'max_completion_tokens' : 'max_tokens';
  else if (dialect.format !== 'none' && /response_?format|schema|json_object|grammar/i.test(complaint))
    dialect.format = dialect.format === 'json_schema' ? 'json_object' : 'none';
  else return false;
  return true;
}
