// The user's own `claude`, `codex` or `gemini`, asked one question with no tools. It runs in an empty folder outside
// every project, so it reads no project's settings, and its run is never taken for one of a project's sessions.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import spawn from 'cross-spawn';
import { asNumber, asObject, asObjects, asString, parseJson } from '../text/json';
import { oneLine, printable } from '../text/phrases';
import { errorCode } from '../text/problem';
import { redact } from '../text/redact';
import { AMPLE_ROOM, asOnePrompt, ModelProblem, type Chat, type ChatReply } from './chat';
import type { Installed } from './providers';

interface Client {
  program: string;
  /** May write files that it needs into the folder, and `ask` the program about itself. */
  args(folder: string, ask: (...args: string[]) => Promise<unknown>): string[] | Promise<string[]>;
  reply(stdout: string, folder: string): ChatReply;
}

const CODEX_TOOLS = [
  'shell_tool',
  'unified_exec',
  'apps',
  'plugins',
  'hooks',
  'multi_agent',
  'view_image',
  'image_generation',
  'browser_use',
  'computer_use',
  'goals',
  'sleep_tool',
  'tool_suggest',
];

/** Codex has no switch for "no tools". Most come with its entry for the model, so it is given entries without them. */
async function codexArgs(folder: string, ask: (...args: string[]) => Promise<unknown>): Promise<string[]> {
  const bare = {
    tool_mode: undefined,
    multi_agent_version: undefined,
    apply_patch_tool_type: null,
    experimental_supported_tools: [],
    supports_search_tool: false,
  };
  const models = asObjects(asObject(await ask('debug', 'models')).models).map((model) => ({ ...model, ...bare }));
  writeFileSync(join(folder, 'models.json'), JSON.stringify({ models }));
  const settings = [
    `model_catalog_json=${JSON.stringify(join(folder, 'models.json'))}`,
    ...[
      'web_search="disabled"',
      'tools.update_plan.enabled=false',
      'tools.experimental_request_user_input.enabled=false',
    ],
    ...CODEX_TOOLS.map((name) => `features.${name}=false`),
    ...asObjects(await ask('mcp', 'list', '--json')).map(({ name }) => `mcp_servers.${asString(name)}.enabled=false`),
  ];
  return [
    ...['exec', '--ephemeral', '--skip-git-repo-check', '--sandbox', 'read-only'],
    ...['--output-last-message', join(folder, 'reply'), ...settings.flatMap((setting) => ['-c', setting]), '-'],
  ];
}

const CLIENTS: Record<Installed, Client> = {
  claude: {
    program: 'claude',
    args: () => [
      '-p',
      '--tools',
      '',
      '--strict-mcp-config',
      '--disable-slash-commands',
      '--no-session-persistence',
      '--settings',
      '{"disableAllHooks":true}',
      '--output-format',
      'json',
    ],
    reply(stdout) {
      const { result, is_error, usage } = asObject(parseJson(stdout));
      if (is_error) throw new ModelProblem(`claude failed: ${oneLine(redact(asString(result)), 200)}`);
      const tokens = Object.entries(asObject(usage)).reduce(
        (sum, [name, value]) => sum + (name.endsWith('_tokens') ? (asNumber(value) ?? 0) : 0),
        0,
      );
      return { text: asString(result), tokens: tokens || undefined };
    },
  },
  codex: {
    program: 'codex',
    args: codexArgs,
    reply: (_, folder) => ({ text: readFileSync(join(folder, 'reply'), { encoding: 'utf8', flag: 'a+' }) }),
  },
  'gemini-cli': {
    program: 'gemini',
    args(folder) {
      writeFileSync(join(folder, 'no-tools.toml'), '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n');
      return [
        '--skip-trust',
        '--policy',
        join(folder, 'no-tools.toml'),
        '--extensions',
        'none',
        '--allowed-mcp-server-names',
        'none',
        '--output-format',
        'json',
        '-p',
        'Answer the request above.',
      ];
    },
    reply: (stdout) => ({ text: asString(asObject(parseJson(stdout.slice(stdout.indexOf('{')))).response) }),
  },
};

const TIMEOUT_MS = 300_000;

export function installedAgent(name: Installed, env: NodeJS.ProcessEnv, model?: string): Chat {
  const client = CLIENTS[name];
  return {
    name: `your ${client.program} command`,
    room: AMPLE_ROOM,
    async ask(request, signal) {
      const folder = mkdtempSync(join(tmpdir(), 'trajectory-tips-'));
      try {
        const options = { cwd: folder, env, signal };
        const ask = async (...args: string[]): Promise<unknown> =>
          parseJson(await run(client.program, args, '', options));
        const args = [...(await client.args(folder, ask)), ...(model ? [`--model=${model}`] : [])];
        // Claude Code and Gemini CLI attach any file that an `@path` in the prompt names, tools or no tools.
        const prompt = asOnePrompt(request).replace(name === 'gemini-cli' ? /@/g : /(?<!\w)@/g, '\\@');
        return client.reply((await run(client.program, args, prompt, options)).replace(/\\+@/g, '@'), folder);
      } finally {
        rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
      }
    },
  };
}

function run(
  program: string,
  args: string[],
  input: string,
  options: { cwd: string; env: NodeJS.ProcessEnv; signal?: AbortSignal },
): Promise<string> {
  return new Promise((resolve, reject) => {
    const late = AbortSignal.timeout(TIMEOUT_MS);
    const signal = options.signal ? AbortSignal.any([late, options.signal]) : late;
    const child = spawn(program, args, { ...options, signal, windowsHide: true });
    const printed = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const)
      child[name]?.setEncoding('utf8').on('data', (text: string) => (printed[name] += text));
    child.stdin?.on('error', () => undefined).end(input);
    child.on('error', (error) => {
      if (late.aborted) reject(new ModelProblem(`${program} did not answer within ${TIMEOUT_MS / 1000} s.`));
      else
        reject(errorCode(error) === 'ENOENT' ? new ModelProblem(`There is no ${program} command on the PATH.`) : error);
    });
    child.on('close', (status) => {
      if (status === 0) return resolve(printed.stdout);
      const said =
        asString(asObject(parseJson(printed.stdout)).result) || printed.stderr.trim().split('\n').slice(-3).join(' ');
      reject(new ModelProblem(`${program} exited with ${status}: ${oneLine(redact(printable(said)), 300)}`));
    });
  });
}
