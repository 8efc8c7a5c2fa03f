// A loopback server that speaks OpenAI's protocol, and answers as a test tells it to.
import { once } from 'node:events';
import { createServer } from 'node:http';

export const chatReply = (content) => ({
  body: {
    choices: [{ message: { content: typeof content === 'string' ? content : JSON.stringify(content) } }],
    usage: { total_tokens: 500 },
  },
});

export const proposal = (fields) => ({
  cites: [],
  category: 'strategy',
  priority: 'medium',
  domain: 'tools',
  subtask: 'run tests',
  purpose: '',
  trigger: '',
  steps: [],
  negative_example: '',
  tags: [],
  ...fields,
});

export const NO_ANALYSIS = { outcome: 'recovery', subtasks: [], failures: [] };

/** Answers a request for tips with these, and one for an analysis with none. */
export const proposing =
  (...tips) =>
  (request) =>
    chatReply(
      request.text.includes('Write tips') || request.text.includes('write tips')
        ? { tips: tips.map(proposal) }
        : NO_ANALYSIS,
    );

/** Texts that name the same of these topics get the same vector. */
export const embeddingBy =
  (...topics) =>
  ({ body }) => ({
    body: {
      data: body.input.map((text, index) => ({
        index,
        embedding: [
          ...topics.map((topic) => Number(topic.test(text))),
          Number(!topics.some((topic) => topic.test(text))),
        ],
      })),
    },
  });

/** `answer(request, n)` gives `{status, headers, body}`, or nothing to leave the request hanging. */
export async function startProvider(answer) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const text = Buffer.concat(await incoming.toArray()).toString();
    requests.push({
      url: incoming.url,
      headers: incoming.headers,
      text,
      body: text.startsWith('{') ? JSON.parse(text) : undefined,
    });
    const reply = provider.answer(requests.at(-1), requests.length);
    if (!reply) return;
    response.writeHead(reply.status ?? 200, { 'content-type': 'application/json', ...reply.headers });
    response.end(typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  const close = () => (server.closeAllConnections(), server.close());
  const provider = {
    answer,
    requests,
    origin,
    url: `${origin}/v1`,
    env: { OPENAI_API_KEY: 'test-key', OPENAI_BASE_URL: `${origin}/v1` },
    close,
  };
  return provider;
}
