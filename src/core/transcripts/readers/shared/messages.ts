// Chat messages as the OpenAI and Anthropic APIs shape them, which most agents store with few changes.
import { asNumber, asObject, asObjects, asString, type JsonObject } from '../../../text/json';
import { textOfContent } from '../../content';
import type { Call } from '../../session';
import type { SessionLog } from '../../sessionLog';

/** What the agent said, with the reasoning that some models put in tags parted from it. */
export function readProse(text: string, log: SessionLog): void {
  if (!text.includes('<think')) return log.say('reply', text);
  text
    .split(/<think(?:ing)?>([^]*?)(?:<\/think(?:ing)?>|$)/)
    .forEach((part, i) => log.say(i % 2 ? 'thought' : 'reply', part));
}

/** An assistant's content: a string, or blocks of text, reasoning and calls. */
export function readReplyContent(content: unknown, log: SessionLog, idsRepeat = false): Call[] {
  const calls: Call[] = [];
  if (typeof content === 'string') readProse(content, log);
  for (const block of asObjects(content)) {
    if (block.type === 'text' || block.type === 'output_text') readProse(asString(block.text), log);
    else if (block.type === 'thinking') log.say('thought', asString(block.thinking));
    else if (block.type === 'tool_use' || block.type === 'toolCall') {
      const input = block.input ?? block.arguments;
      calls.push(log.call({ id: asString(block.id), idsRepeat, tool: asString(block.name), input }));
    }
  }
  return calls;
}

/** A whole assistant message, or one call as the Responses API lists it. */
export function readAssistant(message: JsonObject, log: SessionLog): Call[] {
  log.say('thought', asString(message.reasoning_content) || asString(message.reasoning));
  const inContent = readReplyContent(message.content, log, true);
  const listed =
    message.type === 'function_call' ? [message] : asObjects(message.tool_calls ?? [message.function_call]);
  return inContent.concat(
    listed.map((call) => {
      const { name, arguments: input } = asObject(call.function ?? call);
      return log.call({ id: asString(call.call_id ?? call.id), idsRepeat: true, tool: asString(name), input });
    }),
  );
}

export interface ToolResult {
  id: string;
  text: string;
  isError?: boolean;
}

/** The results that a message of any role holds. */
export function resultsIn(message: JsonObject): ToolResult[] {
  if (message.role === 'tool' || message.role === 'function' || message.type === 'function_call_output') {
    const text = textOfContent(message.content ?? message.output) || asString(asObjects(message.content)[0]?.output);
    return [{ id: asString(message.tool_call_id ?? message.call_id), text }];
  }
  return asObjects(message.content)
    .filter((block) => block.type === 'tool_result')
    .map((block) => ({
      id: asString(block.tool_use_id),
      text: textOfContent(block.content),
      isError: block.is_error === true || undefined,
    }));
}

/** Fresh and cached input under each provider's names. A file uses one set. */
const INPUT_FIELDS = [
  ...['input_tokens', 'input'],
  ...['cache_creation_input_tokens', 'cache_read_input_tokens', 'cache_creation_tokens', 'cache_read_tokens'],
  ...['cacheRead', 'cacheWrite'],
];

export function tokensOf(usage: unknown): { input: number; output: number } {
  const fields = asObject(usage);
  return {
    // OpenAI's figure already includes cached input.
    input: asNumber(fields.prompt_tokens) ?? sumOf(fields, INPUT_FIELDS),
    output: asNumber(fields.completion_tokens ?? fields.output_tokens ?? fields.output) ?? 0,
  };
}

export function addUsage(usage: unknown, log: SessionLog): void {
  const { input, output } = tokensOf(usage);
  log.addTokens(input, output);
}

export function sumOf(fields: JsonObject, names: string[]): number {
  return names.reduce((sum, name) => sum + (asNumber(fields[name]) ?? 0), 0);
}
