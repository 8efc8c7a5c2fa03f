// How to run each real client against a scripted model, and how that model answers it.
import { put } from '../support/folders';

export const MODULES = process.env.AGENT_MODULES;

const stream = (events) => ({
  headers: { 'content-type': 'text/event-stream' },
  body: events
    .map((event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`)
    .join(''),
});

let replies = 0;

/** `answer` takes `{ text }` or `{ command }`, and `tokens` for the size of context that it reports. */
export const CLIENTS = {
  claude: {
    program: ['claude', `@anthropic-ai/claude-code-linux-${process.arch}/claude`],
    args: (prompt) => ['-p', prompt, '--allowedTools', 'Bash'],
    configure: (_home, origin) => ({
      ANTHROPIC_API_KEY: 'dummy',
      ANTHROPIC_BASE_URL: origin,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    }),
    answer({ text, command }) {
      const usage = { input_tokens: 10, output_tokens: 1 };
      const [content_block, delta] = command
        ? [
            { type: 'tool_use', id: `toolu_scripted_call_${++replies}`, name: 'Bash', input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify({ command }) },
          ]
        : [
            { type: 'text', text: '' },
            { type: 'text_delta', text },
          ];
      return stream([
        {
          type: 'message_start',
          message: { id: `m${++replies}`, type: 'message', role: 'assistant', model: 'x', content: [], usage },
        },
        { type: 'content_block_start', index: 0, content_block },
        { type: 'content_block_delta', index: 0, delta },
        { type: 'content_block_stop', index: 0 },
        { type: 'message_delta', delta: { stop_reason: command ? 'tool_use' : 'end_turn' }, usage },
        { type: 'message_stop' },
      ]);
    },
  },

  codex: {
    program: ['codex', '@openai/codex/bin/codex.js'],
    // A person approves hooks with /hooks. This flag is Codex's own stand-in for that, meant for automation.
    args: (prompt) => ['exec', '--dangerously-bypass-hook-trust', '-m', 'scripted', prompt],
    configure(home, origin, project) {
      const provider = `[model_providers.loop]\nname = "loop"\nbase_url = "${origin}/v1"\nenv_key = "LOOP_KEY"\nwire_api = "responses"`;
      const trust = project
        ? `[features]\nplugins = false\napps = false\n[projects.${JSON.stringify(project)}]\ntrust_level = "trusted"\n`
        : '';
      put(
        home,
        '.codex/config.toml',
        `model_provider = "loop"\ncheck_for_update_on_startup = false\n[analytics]\nenabled = false\n${provider}\n${trust}`,
      );
      return { LOOP_KEY: 'dummy' };
    },
    answer({ text, command, tokens = 10 }) {
      const item = command
        ? {
            type: 'function_call',
            call_id: `call_scripted_call_${++replies}`,
            name: 'exec_command',
            arguments: JSON.stringify({ cmd: command, login: false }),
          }
        : { type: 'message', role: 'assistant', id: 'm1', content: [{ type: 'output_text', text }] };
      return stream([
        { type: 'response.created', response: { id: 'r1' } },
        { type: 'response.output_item.done', item },
        {
          type: 'response.completed',
          response: { id: 'r1', usage: { input_tokens: tokens, output_tokens: 1, total_tokens: tokens + 1 } },
        },
      ]);
    },
  },

  'gemini-cli': {
    program: ['gemini', '@google/gemini-cli/bundle/gemini.js'],
    flags: ['--name', 'gemini-2.5-flash'],
    args: (prompt) => ['-m', 'gemini-2.5-flash', '--allowed-tools', 'run_shell_command', '-p', prompt],
    configure(home, origin, project) {
      const quiet = {
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      };
      put(
        home,
        '.gemini/settings.json',
        JSON.stringify({ security: { auth: { selectedType: 'gemini-api-key' } }, ...quiet }),
      );
      return {
        GEMINI_API_KEY: 'dummy',
        GOOGLE_GEMINI_BASE_URL: origin,
        ...(project && { GEMINI_CLI_TRUST_WORKSPACE: 'true' }),
      };
    },
    answer({ text, command, tokens = 10 }) {
      const part = command ? { functionCall: { name: 'run_shell_command', args: { command } } } : { text };
      return stream([
        {
          candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
          usageMetadata: { promptTokenCount: tokens, totalTokenCount: tokens + 1 },
        },
      ]);
    },
  },
};
