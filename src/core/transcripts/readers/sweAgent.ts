import { asNumber, asObject, asObjects, asString, parseJson, type JsonObject } from '../../text/json';
import { textOfContent } from '../content';
import type { DocumentReader } from '../reader';
import type { Action } from '../session';
import type { SessionLog } from '../sessionLog';
import { answered, awaitResults } from './shared/awaited';
import { addUsage, readAssistant, readProse, resultsIn } from './shared/messages';
import { returnCodeResult } from './shared/wordings';

/** SWE-agent's own tools are typed like commands. */
const OWN_TOOLS: [RegExp, Action][] = [
  [/^(?:open|goto|scroll_up|scroll_down|str_replace_editor view)(?:\s|$)/, 'read'],
  [/^(?:create|edit|insert|str_replace_editor)(?:\s|$)/, 'edit'],
  [/^(?:find_file|search_dir|search_file)(?:\s|$)/, 'search'],
  [/^(?:submit|exit_\w+)(?:\s|$)/, 'other'],
];

export const sweAgent: DocumentReader = {
  kind: 'document',
  format: 'swe-agent',
  agent: 'SWE-agent',
  claims: (document) =>
    asObjects(asObject(document).trajectory).some((step) => 'action' in step && 'observation' in step),
  read(document, log) {
    const { trajectory, history, info } = asObject(document);
    const task = textOfContent(
      asObjects(history).find((message) => message.role === 'user' && !message.is_demo)?.content,
    );
    log.say('prompt', taskIn(task));
    for (const step of asObjects(trajectory)) readStep(step, log);
    const stats = asObject(asObject(info).model_stats);
    log.setTokens(stats.tokens_sent, stats.tokens_received);
  },
};

/** The issue, without the harness's instructions around it. */
function taskIn(prompt: string): string {
  return (
    /(?:^ISSUE:|<pr_description>)([^]*?)(?:^INSTRUCTIONS:|<\/pr_description>|(?![^]))/m.exec(prompt)?.[1] ?? prompt
  );
}

function readStep({ thought, action, observation, state }: JsonObject, log: SessionLog): void {
  const typed = asString(action).trim();
  log.in(asObject(typeof state === 'string' ? parseJson(state) : state).working_dir);
  readProse(asString(thought), log);
  const own = OWN_TOOLS.find(([pattern]) => pattern.test(typed))?.[1];
  const [tool = '', ...operands] = typed.slice(0, 400).split('\n', 1)[0]?.split(' ') ?? [];
  const path = operands.find((word) => /^["']?[\w./-]*[./][\w-]+["']?$/.test(word));
  const call = log.call(own || !typed ? { tool, action: own, input: { path } } : { tool: 'bash', command: typed });
  log.result(call, { output: asString(observation) });
}

const FENCED_COMMAND =
  /```(?:mswea_bash_command|bash)[ \t]*\n([^]*?)(?:\n```|$)|<mswea_bash_command>([^]*?)(?:<\/mswea_bash_command>|$)/g;

const messagesOf = (document: unknown): JsonObject[] => asObjects(asObject(document).messages ?? document);

export const miniSweAgent: DocumentReader = {
  kind: 'document',
  format: 'mini-swe-agent',
  agent: 'mini-swe-agent',
  claims: (document) =>
    asString(asObject(document).trajectory_format).startsWith('mini-swe-agent') ||
    messagesOf(document).some(
      ({ role, content }) => role === 'user' && textOfContent(content).startsWith('<returncode>'),
    ),
  read(document, log) {
    // With the Responses API a whole response stands in the list, and its items are the messages.
    for (const message of messagesOf(document)) {
      const extra = asObject(message.extra);
      log.at(extra.timestamp);
      addUsage(asObject(extra.response).usage ?? message.usage, log);
      for (const item of Array.isArray(message.output) && !message.call_id ? asObjects(message.output) : [message])
        readMiniMessage(item, log);
    }
  },
};

function readMiniMessage(message: JsonObject, log: SessionLog): void {
  const text = textOfContent(message.content);
  if (message.role === 'assistant' || message.type === 'function_call') {
    const blocks = asObjects(message.tool_calls).length ? [] : [...text.matchAll(FENCED_COMMAND)];
    // A reply with no block, or with several, is refused and nothing runs.
    const block = blocks.length === 1 ? blocks[0] : undefined;
    const calls = readAssistant(block ? { ...message, content: text.replace(block[0], '') } : message, log);
    return awaitResults(block ? [log.call({ tool: 'bash', command: block[1] ?? block[2] })] : calls, log);
  }
  if (message.role === 'user' && !log.state.stepCount) return log.say('prompt', taskIn(text));
  const { id, text: output } = resultsIn(message)[0] ?? { id: '', text };
  const result = returnCodeResult(output);
  const exitCode = result?.exitCode ?? asNumber(asObject(message.extra).returncode);
  if (exitCode !== undefined) log.result(answered(log, id), { output, ...result, exitCode });
}
