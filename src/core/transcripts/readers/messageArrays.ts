// OpenAI and Anthropic messages: one conversation, or a log of the requests that made it.
import { clean } from '../../text/clean';
import { hashOf } from '../../text/hash';
import { asArray, asObject, asObjects, asString, isObject, type JsonObject } from '../../text/json';
import { textOfContent, withoutInjected } from '../content';
import type { DocumentReader, RecordReader } from '../reader';
import type { SessionLog } from '../sessionLog';
import { answered, awaitResults } from './shared/awaited';
import { addUsage, readAssistant, readProse, resultsIn } from './shared/messages';
import { remember } from './shared/recent';
import { anyResult, claudeResult } from './shared/wordings';

interface Memory {
  /** For each conversation in the log, named by its first prompt: how many messages were read, and the last of them. */
  threads: { id: string; read: number; lastId: string }[];
  /** The latest response. The next request repeats it, so it is a step only if none follows. */
  answer: string;
}

const ANSWER_LENGTH = 2000;
const FORMAT = { format: 'messages', agent: 'Model API' };

const isMessage = (record: JsonObject): boolean =>
  /^(?:system|developer|user|assistant|tool)$/.test(asString(record.role)) &&
  ('content' in record || 'tool_calls' in record);

function messagesOf(record: JsonObject): JsonObject[] {
  const request = asObject(record.request);
  const { messages, input } =
    [request.body, request, record].map(asObject).find((each) => each.messages ?? each.input) ?? {};
  return asObjects(messages ?? input);
}

const isKnown = (record: JsonObject): boolean => isMessage(record) || messagesOf(record).some(isMessage);
const memoryOf = (log: SessionLog): Memory => log.memory<Memory>(() => ({ threads: [], answer: '' }));

export const messageLines: RecordReader = {
  kind: 'records',
  ...FORMAT,
  // A lone object may be another agent's whole document, which also has `messages`.
  claims: (records) => records.filter(isKnown).length > 1,
  read: readRecord,
  end: (log) => readProse(memoryOf(log).answer, log),
};

export const messageArray: DocumentReader = {
  kind: 'document',
  ...FORMAT,
  claims: (document) => asObjects([document].flat()).some(isKnown),
  read(document, log) {
    for (const record of asObjects([document].flat())) readRecord(record, log);
    readProse(memoryOf(log).answer, log);
  },
};

function readRecord(record: JsonObject, log: SessionLog): void {
  log.at(record.timestamp);
  const messages = messagesOf(record);
  if (!messages.length) return readMessage(record, log);
  for (const message of unread(messages, log)) readMessage(message, log);
  const response = asObject(asObject(record.response).body ?? record.response);
  const { content } = asObject(asObjects(response.choices)[0]?.message ?? response);
  memoryOf(log).answer = clean(withoutInjected(textOfContent(content)), ANSWER_LENGTH);
  addUsage(response.usage ?? record.usage, log);
}

function unread(messages: JsonObject[], log: SessionLog): JsonObject[] {
  const { threads } = memoryOf(log);
  const id = fingerprint(messages.find((message) => message.role === 'user'));
  const thread = threads.find((each) => each.id === id) ?? remember(threads, { id, read: 0, lastId: '' });
  let start = thread.read;
  if (start && fingerprint(messages[start - 1]) !== thread.lastId) {
    // The history was shortened or edited. If what we last read is gone, only the latest exchange is surely new.
    const after = messages.findLastIndex((message) => fingerprint(message) === thread.lastId) + 1;
    start =
      after ||
      Math.max(
        0,
        messages.findLastIndex((message) => message.role === 'assistant'),
      );
  }
  thread.read = messages.length;
  thread.lastId = fingerprint(messages.at(-1));
  return messages.slice(start);
}

/** Leaves out cache marks and the like, which move from one request to the next. */
function fingerprint(message: JsonObject = {}): string {
  const results = resultsIn(message).map(({ id, text }) => id || text);
  return hashOf(asString(message.role), results.length ? results.join() : textOfContent(message.content));
}

function readMessage(message: JsonObject, log: SessionLog): void {
  const results = resultsIn(message);
  for (const { id, text, isError } of results)
    log.result(answered(log, id), isError ? claudeResult(text, true) : anyResult(text));
  if (message.role === 'assistant' || message.type === 'function_call') {
    awaitResults(readAssistant(message, log), log);
    addUsage(message.usage, log);
  } else if (message.role === 'user') {
    const typed = asArray(message.content).filter((block) => !isObject(block) || block.type !== 'tool_output');
    log.say('prompt', asString(message.content) || textOfContent(typed));
  }
}
