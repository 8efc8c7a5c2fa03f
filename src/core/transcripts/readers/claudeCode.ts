import { asNumber, asObject, asObjects, asString, isObject, type JsonObject } from '../../text/json';
import { textOfContent } from '../content';
import type { RecordReader } from '../reader';
import type { SessionLog } from '../sessionLog';
import { readReplyContent, tokensOf } from './shared/messages';
import { claudeResult } from './shared/wordings';

/** One reply is written as a line per block, and each line repeats the usage so far. */
interface Usage {
  messageId: string;
  input: number;
  output: number;
}

/** The record's own `type`, where only scalars come before it. An attachment has its content first. */
const LEADING_TYPE = /^\{(?:"\w+":(?:"[^"]*"|[\w.]+),)*"(?:type":"([\w-]+)"|(attachment)":\{)/;
const RESULT_COPY = Buffer.from(',"toolUseResult":');

const LONE_RESULT = /"content":\[\{"tool_use_id":"([\w-]+)","type":"tool_result","content":"/;
const RESULTS_END = Buffer.from('"}]}');
const BACKSLASH = 0x5c;
const ANOTHER_RESULT = Buffer.from('"tool_use_id"');

/** Files that were read are the dearest text to decode, and only their size is kept.  */
function withoutFileText(record: Buffer, head: string, log: SessionLog): string {
  const found = LONE_RESULT.exec(head);
  if (!found || !log.ignoresOutputOf(found[1] ?? '')) return record.toString();
  const [start, end] = [found.index + found[0].length, record.lastIndexOf(RESULTS_END)];
  // An error's flag follows its text, so then the mark is found only inside the text, where a quote is escaped.
  if (end < start || record[end - 1] === BACKSLASH || record.includes(ANOTHER_RESULT, start)) return record.toString();
  return `${record.toString('utf8', 0, start)}","bytes":${end - start}${record.toString('utf8', end + 1)}`;
}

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
  narrow(line, log) {
    const head = line.toString('latin1', 0, 600);
    const found = LEADING_TYPE.exec(head);
    const type = found?.[1] ?? found?.[2];
    if (type && type !== 'user' && type !== 'assistant') return undefined;
    const copy = type === 'user' && /"tool_(?:use_id|result)"/.test(head) ? line.indexOf(RESULT_COPY) : -1;
    return copy < 0 ? line.toString() : `${withoutFileText(line.subarray(0, copy), head, log)}}`;
  },

  read(record, log) {
    // Hook context, request copies and progress also carry messages. They are not the conversation.
    if ((record.type !== 'user' && record.type !== 'assistant') || !isObject(record.message)) return;
    const session = asString(record.sessionId) || asString(record.session_id);
    const subagent = record.isSidechain === true && asString(record.agentId);
    // A resumed session's file can open with records of the one it continues. The file is the later session's.
    const { header } = log.state;
    if (session && !record.isSidechain && header.id !== session) header.id = '';
    log.identify({ id: session && subagent ? `${session}/${subagent}` : session });
    log.at(record.timestamp);
    log.in(record.cwd);
    if (record.type === 'assistant') readReply(record.message, log);
    else readUserTurn(record, record.message, log);
  },
};

function readReply(message: JsonObject, log: SessionLog): void {
  // The harness writes its own notices, such as API errors, as replies.
  if (message.model === '<synthetic>') return;
  countUsage(message, log);
  readReplyContent(message.content, log);
}

function countUsage(message: JsonObject, log: SessionLog): void {
  const now: Usage = { messageId: asString(message.id), ...tokensOf(message.usage) };
  const last = log.memory<Usage>(() => ({ messageId: '', input: 0, output: 0 }));
  if (now.messageId && now.messageId === last.messageId) log.addTokens(-last.input, -last.output);
  log.addTokens(now.input, now.output);
  Object.assign(last, now);
}

function readUserTurn(record: JsonObject, message: JsonObject, log: SessionLog): void {
  const results = asObjects(message.content).filter((block) => block.type === 'tool_result');
  for (const block of results)
    log.result(asString(block.tool_use_id), {
      ...claudeResult(textOfContent(block.content), block.is_error === true),
      size: asNumber(block.bytes),
    });
  if (results.length || record.isMeta || record.isCompactSummary) return;
  const text = textOfContent(message.content);
  if (record.isSidechain) log.identify({ title: text });
  else if (!text.startsWith('[Request interrupted by')) log.say('prompt', text.replace(/<\/?command-args>/g, ''));
}
