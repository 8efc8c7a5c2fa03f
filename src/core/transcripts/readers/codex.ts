import {
  asArray,
  asNumber,
  asObject,
  asObjects,
  asString,
  isObject,
  parseJson,
  type JsonObject,
} from '../../text/json';
import { commandLineOf } from '../../text/shell';
import { textOfContent } from '../content';
import { pathOfUri } from '../fileUri';
import type { DocumentReader, RecordReader } from '../reader';
import type { SessionLog } from '../sessionLog';
import { notePoll, settle } from './shared/longCommands';
import { codexResult, patchedFile } from './shared/wordings';

interface Memory {
  /** In code mode a script makes the calls. It counts as a call itself only if it makes none. */
  script?: { callId: string; calls: number };
}

const SKIPPED =
  /^\{"timestamp":"[^"]*",(?:"ordinal":\d+,)?"type":"(?:compacted"|event_msg","payload":\{"type":"(?:agent_\w+|patch_apply_\w+|task_\w+)")/;
const IMAGE_TAG = /^<\/?image(?: [^<>\n]*)?>\n?/gm;
/** The editor extension lists open files above this heading. */
const REQUEST_HEADING = '## My request for Codex:';
const INJECTED_PROMPT = /^(?:# AGENTS\.md instructions|<[\w -]+>)/;

export const codex: RecordReader = {
  kind: 'records',
  format: 'codex',
  agent: 'Codex',

  claims: (records) =>
    records.some(
      (record) =>
        (isObject(record.payload) &&
          /^(?:session_meta|turn_context|response_item|event_msg)$/.test(asString(record.type))) ||
        record.record_type === 'state' ||
        (record.type === 'function_call' && 'call_id' in record),
    ),

  narrow: (line) => (SKIPPED.test(line.toString('latin1', 0, 140)) ? undefined : line.toString()),

  read(record, log) {
    log.at(record.timestamp);
    const payload = asObject(record.payload);
    if (record.type === 'session_meta') log.identify({ id: sessionId(payload) });
    if (record.type === 'session_meta' || record.type === 'turn_context') log.in(payload.cwd);
    else if (record.type === 'response_item') readItem(payload, log);
    else if (record.type === 'event_msg') readEvent(payload, log);
    else if (record.type === undefined) log.identify({ id: asString(record.id) });
    else readItem(record, log);
  },
};

/** The single JSON object that the TypeScript CLI wrote. */
export const codexDocument: DocumentReader = {
  kind: 'document',
  format: 'codex',
  agent: 'Codex',
  claims: (document) => isObject(asObject(document).session) && Array.isArray(asObject(document).items),
  read(document, log) {
    const { session, items } = asObject(document);
    log.identify({ id: asString(asObject(session).id) });
    log.at(asObject(session).timestamp);
    for (const item of asObjects(items).flatMap(asResponseItems)) readItem(item, log);
  },
};

/** With providers other than OpenAI, the TypeScript CLI stored chat messages in place of response items. */
function asResponseItems(item: JsonObject): JsonObject[] {
  if (item.type !== undefined) return [item];
  if (item.role === 'tool') return [{ type: 'function_call_output', call_id: item.tool_call_id, output: item.content }];
  const calls = asObjects(item.tool_calls).map((call) => ({
    ...asObject(call.function),
    type: 'function_call',
    call_id: call.id,
  }));
  return [{ ...item, type: 'message' }, ...calls];
}

const memoryOf = (log: SessionLog): Memory => log.memory<Memory>(() => ({}));

function sessionId(meta: JsonObject): string {
  const parent = asString(asObject(asObject(asObject(meta.source).subagent).thread_spawn).parent_thread_id);
  return [parent, asString(meta.id)].filter(Boolean).join('/');
}

function readItem(item: JsonObject, log: SessionLog): void {
  const id = asString(item.call_id) || asString(item.id);
  const tool = asString(item.name);
  switch (item.type) {
    case 'message':
      return readMessage(item, log);
    case 'reasoning':
      return log.say('thought', textOfContent(item.summary));
    case 'function_call': {
      const input = typeof item.arguments === 'string' ? parseJson(item.arguments) : item.arguments;
      const { command, session_id: process } = asObject(input);
      if (tool === 'write_stdin') notePoll(id, String(asNumber(process)), log);
      if (asArray(command)[0] === 'apply_patch') return patchCall(id, asString(asArray(command)[1]), log);
      return void log.call({ id, tool, input });
    }
    case 'local_shell_call':
      return void log.call({ id, tool: 'local_shell', input: item.action });
    case 'custom_tool_call':
      if (tool === 'exec') memoryOf(log).script = { callId: id, calls: 0 };
      else if (tool === 'apply_patch') patchCall(id, asString(item.input), log);
      else log.call({ id, tool, input: item.input });
      return;
    case 'function_call_output':
    case 'custom_tool_call_output':
    case 'local_shell_call_output':
      return readOutput(id, textOfContent(item.output), log);
  }
}

function patchCall(id: string, patch: string, log: SessionLog): void {
  log.call({ id, tool: 'apply_patch', input: { path: patchedFile(patch), patch } });
}

function readMessage(item: JsonObject, log: SessionLog): void {
  const text = textOfContent(item.content).replace(IMAGE_TAG, '');
  if (item.role === 'assistant') log.say('reply', text);
  if (item.role !== 'user') return;
  if (!INJECTED_PROMPT.test(text)) readPrompt(text, log);
  else log.in(/<cwd>([^<]+)<\/cwd>|^Current working directory: (.+)/m.exec(text)?.slice(1).find(Boolean));
}

function readPrompt(text: string, log: SessionLog): void {
  const typed = text.split(REQUEST_HEADING).at(-1) ?? '';
  // A subagent is prompted by its parent, not by a person.
  if (log.state.header.id.includes('/')) log.identify({ title: typed });
  else log.say('prompt', typed);
}

function readOutput(id: string, text: string, log: SessionLog): void {
  const memory = memoryOf(log);
  if (memory.script?.callId === id) {
    if (!memory.script.calls) log.call({ id, tool: 'exec', action: 'other' });
    delete memory.script;
  }
  settle(id, codexResult(text), log);
}

function readEvent(event: JsonObject, log: SessionLog): void {
  if (event.type === 'token_count') {
    // Totals are cumulative, and events repeat.
    const total = asObject(asObject(event.info).total_token_usage);
    log.setTokens(total.input_tokens, total.output_tokens);
  } else if (event.type === 'user_message') {
    readPrompt(asString(event.message), log);
  } else if (event.type === 'exec_command_end') {
    log.result(asString(event.call_id), {
      output: asString(event.aggregated_output),
      exitCode: asNumber(event.exit_code),
    });
  } else if (event.type === 'item_completed') {
    readScriptCall(asObject(event.item), log);
  }
}

function readScriptCall(item: JsonObject, log: SessionLog): void {
  const { script } = memoryOf(log);
  const id = asString(item.id);
  // A command can outlive the script that started it.
  if (!(script || id.startsWith('exec-')) || !/^(?:CommandExecution|FileChange|McpToolCall)$/.test(asString(item.type)))
    return;
  if (script) script.calls++;
  if (item.type === 'CommandExecution') {
    log.call({
      id,
      tool: 'exec_command',
      command: commandLineOf(asArray(item.command).map(asString)),
      cwd: pathOfUri(asString(item.cwd)),
    });
  } else if (item.type === 'FileChange') {
    log.call({ id, tool: 'apply_patch', input: { path: Object.keys(asObject(item.changes))[0] } });
  } else {
    log.call({ id, tool: `mcp__${asString(item.server)}__${asString(item.tool)}`, input: item.arguments });
  }
  log.result(id, {
    output: asString(item.aggregated_output) || asString(item.stderr),
    isError: item.status === 'failed',
    exitCode: asNumber(item.exit_code),
    outcome: item.status === 'declined' ? { kind: 'rejected', by: 'user' } : undefined,
  });
}
