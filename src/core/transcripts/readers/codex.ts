import { unescape } from 'node:querystring';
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
import type { Result } from '../outcomes';
import type { DocumentReader, RecordReader } from '../reader';
import type { SessionLog } from '../sessionLog';

interface Memory {
  /** Long commands by process number: their exit is reported to a later `write_stdin`. */
  running: Record<string, { callId: string }>;
  /** The `write_stdin` calls that await a result, and the process each one polls. */
  polls: Record<string, string>;
  /** In code mode a script makes the calls. It counts as a call itself only if it makes none. */
  script?: { callId: string; calls: number };
}

const SKIPPED =
  /^\{"timestamp":"[^"]*",(?:"ordinal":\d+,)?"type":"(?:compacted"|event_msg","payload":\{"type":"(?:agent_\w+|patch_apply_\w+|task_\w+)")/;
const FAILURE_OPENING =
  /^(?:apply_patch verification failed|failed in sandbox|execution error|error:|\w+ failed: |Script failed)/;
const NOT_RUN_OPENING = /^(?:Command blocked by|aborted|(?:exec command|patch) rejected)/;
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
    for (const item of asObjects(items)) readItem(item, log);
  },
};

const memoryOf = (log: SessionLog): Memory => log.memory<Memory>(() => ({ running: {}, polls: {} }));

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
      if (tool === 'write_stdin') memoryOf(log).polls[id] = String(asNumber(process));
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
  log.call({ id, tool: 'apply_patch', input: { path: /^\*\*\* \w+ File: (.+)/m.exec(patch)?.[1], patch } });
}

function readMessage(item: JsonObject, log: SessionLog): void {
  const text = textOfContent(item.content);
  if (item.role === 'assistant') log.say('reply', text);
  if (item.role !== 'user') return;
  if (!INJECTED_PROMPT.test(text)) log.say('prompt', text);
  else log.in(/<cwd>([^<]+)<\/cwd>|^Current working directory: (.+)/m.exec(text)?.slice(1).find(Boolean));
}

function readOutput(id: string, text: string, log: SessionLog): void {
  const memory = memoryOf(log);
  if (memory.script?.callId === id) {
    if (!memory.script.calls) log.call({ id, tool: 'exec', action: 'other' });
    delete memory.script;
  }
  const { process, ...result } = parseOutput(text);
  const polled = memory.polls[id];
  delete memory.polls[id];
  if (process) {
    if (!polled) memory.running[process] = { callId: id };
    // An `exec_command_end` event may already have told how it ended.
    if (log.findCall(id)?.outcome.kind === 'unknown')
      log.result(id, polled ? { ...result, isError: false } : { ...result, outcome: { kind: 'unknown' } });
    return;
  }
  const started = polled ? log.findCall(memory.running[polled]?.callId ?? '') : undefined;
  if (polled) delete memory.running[polled];
  if (started && result.exitCode !== undefined) {
    log.result(started, { ...result, output: `${started.output}\n${result.output}` });
    log.result(id, { output: '', isError: false });
  } else {
    log.result(id, result);
  }
}

/** The exit code comes in three encodings, and only the header above `Output:` is Codex's own. */
function parseOutput(text: string): Result & { process?: string } {
  const wrapped = text.startsWith('{"output"') || text.startsWith('{"metadata"') ? asObject(parseJson(text)) : {};
  if (isObject(wrapped.metadata))
    return { output: asString(wrapped.output), exitCode: asNumber(wrapped.metadata.exit_code) };
  if (FAILURE_OPENING.test(text)) return { output: text, isError: true };
  if (NOT_RUN_OPENING.test(text)) return { output: text };
  const header = /^(?:Chunk ID|Exit code|Wall time|Command|Process)\b[^]*?^Output:\n?/m.exec(text.slice(0, 4000));
  if (header?.index !== 0) return { output: text, isError: false };
  const exit = /^(?:Exit code:|Process exited with code) (-?\d+)/m.exec(header[0])?.[1];
  const process = /^Process running with session ID (\d+)/m.exec(header[0])?.[1];
  return {
    output: text.slice(header[0].length),
    isError: false,
    exitCode: exit === undefined ? undefined : Number(exit),
    process,
  };
}

function readEvent(event: JsonObject, log: SessionLog): void {
  if (event.type === 'token_count') {
    // Totals are cumulative, and events repeat.
    const total = asObject(asObject(event.info).total_token_usage);
    const { input, output } = log.state.header.tokens;
    log.addTokens((asNumber(total.input_tokens) ?? input) - input, (asNumber(total.output_tokens) ?? output) - output);
  } else if (event.type === 'user_message') {
    log.say('prompt', asString(event.message));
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
  if (!script || !/^(?:CommandExecution|FileChange|McpToolCall)$/.test(asString(item.type))) return;
  script.calls++;
  if (item.type === 'CommandExecution') {
    const cwd = asString(item.cwd).replace(/^file:\/\/(?:\/(?=[A-Za-z]:))?/, '');
    log.call({
      id,
      tool: 'exec_command',
      command: commandLineOf(asArray(item.command).map(asString)),
      cwd: unescape(cwd),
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
