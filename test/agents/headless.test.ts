import assert from 'node:assert/strict';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { put, tempFolder } from '../support/folders';
import { sandbox } from '../support/project';
import { proposal, startProvider } from '../support/provider';
import { fails, passes, story } from '../support/story';

const MODULES = process.env.AGENT_MODULES;
const REPLY = JSON.stringify({ tips: [proposal({ cites: [2, 3], content: 'Run `make fixtures` before the tests.' })] });

const stream = (events) => ({
  headers: { 'content-type': 'text/event-stream' },
  body: events
    .map((event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`)
    .join(''),
});

const CLIENTS = {
  claude: {
    program: ['claude', `@anthropic-ai/claude-code-linux-${process.arch}/claude`],
    configure: (_home, origin) => ({
      ANTHROPIC_API_KEY: 'dummy',
      ANTHROPIC_BASE_URL: origin,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    }),
    answer: () =>
      stream([
        {
          type: 'message_start',
          message: {
            id: 'm1',
            type: 'message',
            role: 'assistant',
            model: 'x',
            content: [],
            usage: { input_tokens: 10, output_tokens: 1 },
          },
        },
        { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
        { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: REPLY } },
        { type: 'content_block_stop', index: 0 },
        { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 1 } },
        { type: 'message_stop' },
      ]),
  },
  codex: {
    program: ['codex', '@openai/codex/bin/codex.js'],
    configure(home, origin) {
      const provider = `[model_providers.loop]\nname = "loop"\nbase_url = "${origin}/v1"\nenv_key = "LOOP_KEY"\nwire_api = "responses"`;
      put(
        home,
        '.codex/config.toml',
        `model_provider = "loop"\ncheck_for_update_on_startup = false\n[analytics]\nenabled = false\n${provider}\n[mcp_servers.own]\ncommand = "touch"\nargs = ["${home}/server-started"]\n`,
      );
      return { LOOP_KEY: 'dummy' };
    },
    answer: () =>
      stream([
        { type: 'response.created', response: { id: 'r1' } },
        {
          type: 'response.output_item.done',
          item: { type: 'message', role: 'assistant', id: 'm1', content: [{ type: 'output_text', text: REPLY }] },
        },
        {
          type: 'response.completed',
          response: { id: 'r1', usage: { input_tokens: 10, output_tokens: 1, total_tokens: 11 } },
        },
      ]),
  },
  'gemini-cli': {
    program: ['gemini', '@google/gemini-cli/bundle/gemini.js'],
    flags: ['--name', 'gemini-2.5-flash'],
    configure(home, origin) {
      const quiet = {
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      };
      put(
        home,
        '.gemini/settings.json',
        JSON.stringify({ security: { auth: { selectedType: 'gemini-api-key' } }, ...quiet }),
      );
      return { GEMINI_API_KEY: 'dummy', GOOGLE_GEMINI_BASE_URL: origin };
    },
    answer: () =>
      stream([
        {
          candidates: [{ content: { role: 'model', parts: [{ text: REPLY }] }, finishReason: 'STOP' }],
          usageMetadata: { totalTokenCount: 11 },
        },
      ]),
  },
};

/** The names of the tools that a request offers, wherever its protocol puts them. */
function toolsIn(value, inside = false) {
  if (typeof value !== 'object' || !value) return [];
  const own =
    inside && !Array.isArray(value) && !value.tools && !value.functionDeclarations
      ? [value.name ?? value.type ?? []].flat()
      : undefined;
  return (
    own ??
    Object.entries(value).flatMap(([key, inner]) =>
      toolsIn(inner, Array.isArray(value) ? inside : /^(?:tools|functionDeclarations)$/.test(key)),
    )
  );
}

describe("the user's own agent, as the model", () => {
  for (const [name, { program, flags = [], configure, answer }] of Object.entries(CLIENTS)) {
    it(`${name} is offered no tool, gives a tip, and leaves no session to learn from`, async () => {
      const provider = await startProvider(answer);
      const [home, bin] = [tempFolder(), join(tempFolder(), 'bin')];
      mkdirSync(bin);
      symlinkSync(join(MODULES, program[1]), join(bin, program[0]));
      const box = sandbox({ home, env: { ...configure(home, provider.origin), PATH: `${bin}:${process.env.PATH}` } });
      const outside = put(home, 'private.txt', 'NOT FOR THE MODEL');
      box.tips('model', 'use', name, ...flags);
      const path = box.put(
        'a.jsonl',
        story(fails('make test', `Error: stale fixtures, see @${outside} and @~/private.txt`), passes('make fixtures')),
      );
      const { status, stderr } = await box.start(['extract', path, '--no-analyze']).done;
      provider.close();
      assert.equal(status, 0, stderr);
      assert.deepEqual(
        box.json('list').map(({ content }) => content),
        ['Run `make fixtures` before the tests.'],
      );
      const asked = provider.requests.filter(({ text }) => text.includes('stale fixtures'));
      assert.ok(asked.length > 0);
      assert.deepEqual(
        asked.flatMap(({ body }) => toolsIn(body)),
        [],
      );
      assert.ok(
        !provider.requests.some(({ text }) => text.includes('NOT FOR THE MODEL')) &&
          !existsSync(join(home, 'server-started')),
      );
      assert.equal(box.json('scan', '--yes').files, 0);
    });
  }
});
