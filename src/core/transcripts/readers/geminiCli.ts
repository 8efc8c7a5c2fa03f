import { asArray, asObject, asObjects, asString, type JsonObject } from '../../text/json';
import { textOfContent } from '../content';
import type { Result } from '../outcomes';
import type { DocumentReader, RecordReader } from '../reader';
import type { SessionLog } from '../sessionLog';
import { sumOf } from './shared/messages';
import { remember } from './shared/recent';
import { rewindTo, wasTakenBack } from './shared/rewind';
import { geminiShellResult } from './shared/wordings';

/** A message is written again each time it grows. This is how much of it has been read. */
interface Progress {
  id: string;
  type: 'user' | 'gemini';
  /** How many steps came before it. */
  after: number;
  said: boolean;
  thoughts: number;
  /** The step index of each call. */
  calls: number[];
  input: number;
  output: number;
}

const WORKSPACE = /\*\*Workspace Directories:\*\*\s+- (.+)|working in the directory: (.+)/;
const CALL_FOLDER = /\[current working directory ([^\]\n]{1,1000})\]/;

const FORMAT = {
  format: 'gemini-cli',
  agent: 'Gemini CLI',
  idFromPath(path: string, recordedId: string): string | undefined {
    const parent = /\/chats\/([\da-f-]{36})\/[^/]+$/.exec(path)?.[1];
    return parent && recordedId && `${parent}/${recordedId}`;
  },
};

const isHeader = (record: JsonObject): boolean =>
  'sessionId' in record &&
  ('projectHash' in record || asObjects(record.messages).some(({ type }) => type === 'gemini'));

export const geminiCli: RecordReader = {
  kind: 'records',
  ...FORMAT,
  claims: (records) => records.some((record) => isHeader(record) || (record.type === 'gemini' && 'id' in record)),
  read: readRecord,
};

export const geminiCliDocument: DocumentReader = {
  kind: 'document',
  ...FORMAT,
  claims: (document) => isHeader(asObject(document)),
  read: (document, log) => readRecord(asObject(document), log),
};

function readRecord(record: JsonObject, log: SessionLog): void {
  log.identify({ id: asString(record.sessionId) });
  log.at(record.startTime);
  if (record.kind === 'subagent') memoryOf(log).subagent = true;
  for (const message of asObjects(record.messages ?? [record])) readMessage(message, log);
  if (record.$rewindTo) rewind(asString(record.$rewindTo), log);
  for (const update of asObjects(asObject(record.$patch).updates ?? [record.$patch])) readUpdate(update, log);
  // A checkpoint lists the whole history again.
  const { end = '' } = log.state.header;
  const readSoFar = log.state.stepCount ? end : '';
  for (const message of asObjects(asObject(record.$set).messages)) {
    if (asString(message.timestamp) > readSoFar) readMessage(message, log);
  }
}

const memoryOf = (log: SessionLog): { messages: Progress[]; subagent?: boolean } =>
  log.memory(() => ({ messages: [] }));

/** Takes back this message and all after it. The tokens were spent all the same. */
function rewind(id: string, log: SessionLog): void {
  const { messages } = memoryOf(log);
  const position = messages.findIndex((each) => each.id === id);
  const first = messages[position];
  if (first && rewindTo(first.after, log)) messages.length = position;
}

/**
 * A patch keeps the file in line with what the model is sent: it masks old output, and removes what was summarised.
 * That undoes nothing that happened, so a patch only fills in a text or a result that is missing.
 */
function readUpdate({ id, content, toolCalls }: JsonObject, log: SessionLog): void {
  // Text for an earlier message would land out of its place.
  const latest = memoryOf(log).messages.at(-1);
  if (latest?.type === 'gemini' && latest.id === id) readContent(content, latest, log);
  for (const toolCall of asObjects(toolCalls)) {
    const call = log.findCall(asString(toolCall.id));
    // The result is the whole turn, with the responses to the calls made beside this one.
    const result = asObjects(toolCall.result).filter((part) => asObject(part.functionResponse).id === toolCall.id);
    if (call?.outcome.kind !== 'unknown' || !result.length) continue;
    const status = responseIn(result).error === undefined ? 'success' : 'error';
    const found = resultOf({ status, result }, call.command !== undefined);
    if (found) log.result(call, found);
  }
}

function readMessage(message: JsonObject, log: SessionLog): void {
  if (message.type !== 'user' && message.type !== 'gemini') return;
  const { messages } = memoryOf(log);
  const id = asString(message.id);
  const progress =
    messages.find((each) => id && each.id === id) ??
    remember<Progress>(messages, {
      id,
      type: message.type,
      after: log.state.stepCount,
      said: false,
      thoughts: 0,
      calls: [],
      input: 0,
      output: 0,
    });
  log.at(message.timestamp);
  for (const thought of asObjects(message.thoughts).slice(progress.thoughts)) {
    log.say('thought', asString(thought.description));
    progress.thoughts++;
  }
  readContent(message.displayContent ?? message.content, progress, log);
  const input = sumOf(asObject(message.tokens), ['input', 'tool']);
  const output = sumOf(asObject(message.tokens), ['output', 'thoughts']);
  log.addTokens(input - progress.input, output - progress.output);
  Object.assign(progress, { input, output });
  asObjects(message.toolCalls).forEach((toolCall, i) => readCall(toolCall, progress.calls, i, log));
}

function readContent(content: unknown, progress: Progress, log: SessionLog): void {
  const text = asString(content) || textOfContent(asArray(content).filter((part) => !asObject(part).thought));
  if (!text || progress.said) return;
  progress.said = true;
  if (progress.type === 'gemini') log.say('reply', text);
  else if (text.startsWith('<session_context>')) log.in(WORKSPACE.exec(text)?.slice(1).find(Boolean));
  else if (memoryOf(log).subagent) log.identify({ title: text });
  else log.say('prompt', text.split('--- Content from referenced files ---', 1)[0] ?? '');
}

function readCall(toolCall: JsonObject, indexes: number[], position: number, log: SessionLog): void {
  log.in(CALL_FOLDER.exec(asString(toolCall.description))?.[1]);
  const { dir_path: folder, directory } = asObject(toolCall.args);
  const tool = asString(toolCall.name);
  const cwd = tool === 'run_shell_command' ? asString(folder ?? directory) : '';
  const id = asString(toolCall.id);
  indexes[position] ??= log.call({ id, idsRepeat: wasTakenBack(id, log), tool, input: toolCall.args, cwd }).index;
  const call = log.callAt(indexes[position]);
  if (call?.outcome.kind !== 'unknown') return;
  const result = resultOf(toolCall, call.command !== undefined);
  if (!result) return;
  log.at(toolCall.timestamp);
  log.result(call, result);
}

const responseIn = (result: unknown): JsonObject => asObject(asObject(asObjects(result)[0]?.functionResponse).response);

function resultOf({ status, result, resultDisplay }: JsonObject, isShell: boolean): Result | undefined {
  const response = responseIn(result);
  const output = asString(response.error ?? response.output ?? resultDisplay);
  if (status === 'error') return { output, isError: true };
  if (status === 'success') return isShell ? geminiShellResult(output) : { output, isError: false };
  if (status !== 'cancelled') return undefined;
  const refused = /User (?:denied|did not allow)/i.test(output);
  return { output, outcome: refused ? { kind: 'rejected', by: 'user' } : { kind: 'cancelled' } };
}
