import { asNumber, asObject, asObjects, asString, isObject, type JsonObject } from '../../text/json';
import { textOfContent } from '../content';
import type { Result } from '../outcomes';
import type { RecordReader } from '../reader';
import type { SessionLog } from '../sessionLog';

/** One reply is written as a line per block, and each line repeats the usage so far. */
interface Usage {
  messageId: string;
  input: number;
  output: number;
}

/** The record's own `type`, where only scalars come before it. */
const LEADING_TYPE = /^\{(?:"\w+":(?:"[^"]*"|[\w.]+),)*"type":"([\w-]+)"/;
const RESULT_COPY = Buffer.from(',"toolUseResult":');

export const claudeCode: RecordReader = {
  kind: 'records',
  format: 'claude-code',
  agent: 'Claude Code',

  claims: (records) =>
    records.some(
      (record) =>
        ('sessionId' in record &&
          ('parentUuid' in record || /^(?:queue-operation|user|assistant)$/.test(asString(record.type)))) ||
        (/^(?:user|assistant)$/.test(asString(record.type)) && 'content' in asObject(record.message)) ||
        record.type === 'file-history-snapshot',
    ),

  // Half the bytes are bookkeeping, or the second copy of a result that `toolUseResult` holds.
  narrow(line) {
    const head = line.toString('latin1', 0, 600);
    const type = LEADING_TYPE.exec(head)?.[1];
    if (type && type !== 'user' && type !== 'assistant') return undefined;
    const copy = type === 'user' && /"tool_(?:use_id|result)"/.test(head) ? line.indexOf(RESULT_COPY) : -1;
    return copy < 0 ? line.toString() : `${line.toString('utf8', 0, copy)}}`;
  },

  read(record, log) {
    // Hook context, request copies and progress also carry messages. They are not the conversation.
    if ((record.type !== 'user' && record.type !== 'assistant') || !isObject(record.message)) return;
    const session = asString(record.sessionId) || asString(record.session_id);
    const subagent = record.isSidechain === true && asString(record.agentId);
    log.identify({ id: session && subagent ? `${session}/${subagent}` : session });
    log.at(record.timestamp);
    log.in(record.cwd);
    if (record.type === 'assistant') readReply(record.message, log);
    else readUserTurn(record, record.message, log);
  },
};

function readReply(message: JsonObject, log: SessionLog): void {
  countUsage(message, log);
  log.say('reply', asString(message.content));
  for (const block of asObjects(message.content)) {
    if (block.type === 'text') log.say('reply', asString(block.text));
    else if (block.type === 'thinking') log.say('thought', asString(block.thinking));
    else if (block.type === 'tool_use')
      log.call({ id: asString(block.id), tool: asString(block.name), input: block.input });
  }
}

function countUsage(message: JsonObject, log: SessionLog): void {
  const usage = asObject(message.usage);
  const tokens = (name: string): number => asNumber(usage[name]) ?? 0;
  const now: Usage = {
    messageId: asString(message.id),
    input: tokens('input_tokens') + tokens('cache_creation_input_tokens') + tokens('cache_read_input_tokens'),
    output: tokens('output_tokens'),
  };
  const last = log.memory<Usage>(() => ({ messageId: '', input: 0, output: 0 }));
  if (now.messageId && now.messageId === last.messageId) log.addTokens(-last.input, -last.output);
  log.addTokens(now.input, now.output);
  Object.assign(last, now);
}

function readUserTurn(record: JsonObject, message: JsonObject, log: SessionLog): void {
  const results = asObjects(message.content).filter((block) => block.type === 'tool_result');
  for (const block of results) log.result(asString(block.tool_use_id), toolResult(block));
  if (results.length || record.isMeta || record.isCompactSummary) return;
  const text = textOfContent(message.content);
  if (record.isSidechain) log.identify({ title: text });
  else if (!text.startsWith('[Request interrupted by')) log.say('prompt', text.replace(/<\/?command-args>/g, ''));
}

/** A `tool_result` block in Claude Code's wording. */
export function toolResult(block: JsonObject): Result {
  const text = textOfContent(block.content);
  if (block.is_error !== true) return { output: text, isError: false };
  const exit = /^(?:Error: )?Exit code (\d+)\n?/.exec(text);
  const output = text.slice(exit?.[0].length ?? 0).replace(/<\/?tool_use_error>/g, '');
  const interrupted = output.includes('[Request interrupted by user');
  return {
    output,
    isError: true,
    exitCode: exit ? Number(exit[1]) : undefined,
    outcome: interrupted ? { kind: 'cancelled' } : undefined,
  };
}
