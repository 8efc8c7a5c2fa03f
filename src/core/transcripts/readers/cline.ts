// Cline, and Roo Code, which began as a copy of it.
import { asNumber, asObject, asObjects, asString, parseJson, type JsonObject } from '../../text/json';
import { textOfContent } from '../content';
import type { DocumentReader, LineReader } from '../reader';
import type { Call } from '../session';
import type { SessionLog } from '../sessionLog';
import { readAssistantText, readCall, readUserText } from './clineTurns';
import { answered, awaitResults } from './shared/awaited';
import { readProse, sumOf } from './shared/messages';
import { bySections, withoutRule } from './shared/sections';

const TASK_FILE = /\/(\d{13}|[\da-f-]{36}|(?<=\/tasks\/)[^/]+)\/(?:api_conversation_history|ui_messages)\.json$/;
const AGENT = { agent: 'Cline', idFromPath: (path: string): string | undefined => TASK_FILE.exec(path)?.[1] };
const OWN_TAGS = /<environment_details>|^<task>\n/;

/** The newer CLI wraps the messages in an object. */
const messagesOf = (document: unknown): JsonObject[] => asObjects(asObject(document).messages ?? document);

export const cline: DocumentReader = {
  kind: 'document',
  format: 'cline',
  ...AGENT,
  claims(document) {
    const { sessionId, agent, messages } = asObject(document);
    if (sessionId && Array.isArray(messages) && /^(?:lead|subagent|teammate)$/.test(asString(agent))) return true;
    return asObjects(document).some(({ role, content }) => role === 'user' && OWN_TAGS.test(textOfContent(content)));
  },
  read(document, log) {
    const { sessionId } = asObject(document);
    log.identify({ id: asString(sessionId) });
    for (const { role, content, ts, metrics } of messagesOf(document)) {
      const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : asObjects(content);
      const { tokens, inputTokens, outputTokens } = asObject(metrics);
      log.at(ts);
      log.addTokens(
        asNumber(asObject(tokens).prompt ?? inputTokens),
        asNumber(asObject(tokens).completion ?? outputTokens),
      );
      if (role === 'assistant') awaitResults(readReply(blocks, log), log);
      else if (role === 'user') readUserBlocks(blocks, Boolean(sessionId), log);
    }
  },
};

function readReply(blocks: JsonObject[], log: SessionLog): Call[] {
  const native = blocks.some((block) => block.type === 'tool_use');
  return blocks.flatMap((block) => {
    if (block.type === 'tool_use') return [readCall(asString(block.id), asString(block.name), block.input, log)];
    if (block.type === 'thinking') log.say('thought', asString(block.thinking));
    else if (native) readProse(asString(block.text), log);
    else return readAssistantText(asString(block.text), log);
    return [];
  });
}

function readUserBlocks(blocks: JsonObject[], fromCli: boolean, log: SessionLog): void {
  for (const { type, tool_use_id: id, content, is_error: isError } of blocks) {
    if (type !== 'tool_result') continue;
    // The CLI's tools take several commands or files at once, and report on each.
    const reports = asObjects(typeof content === 'string' && fromCli ? parseJson(content) : content).filter(
      (each) => 'success' in each,
    );
    if (reports.length) {
      const output = textOfContent(reports.flatMap(({ error, result }) => [error, result]));
      log.result(answered(log, asString(id)), { output, isError: reports.some(({ success }) => !success) });
    } else {
      readUserText(textOfContent(content), log, asString(id), isError === true);
    }
  }
  const text = textOfContent(blocks);
  if (fromCli) log.say('prompt', text.replace(/<\/?user_input[^<>]*>/g, ''));
  else readUserText(text, log);
}

export const clineMarkdown: LineReader = {
  kind: 'lines',
  format: 'cline-markdown',
  agent: 'Cline',
  claims: (head) => head.trimStart().startsWith('**User:**') && /^<(?:task|environment_details)>/m.test(head),
  ...bySections<'user' | 'assistant'>({
    opens: (line) =>
      line === '**User:**' ? { kind: 'user' } : line === '**Assistant:**' ? { kind: 'assistant' } : undefined,
    read({ kind, text }, log) {
      if (kind === 'user') readUserText(withoutRule(text), log);
      else awaitResults(readAssistantText(withoutRule(text), log), log);
    },
  }),
};

/** What the chat panel showed. It has the output of commands, but not the results of other tools. */
export const clinePanel: DocumentReader = {
  kind: 'document',
  format: 'cline-ui',
  ...AGENT,
  claims: (document) =>
    asObjects(document).some((record) => 'ts' in record && (record.type === 'say' || record.type === 'ask')),
  read(document, log) {
    const turn: Turn = { output: '' };
    asObjects(document).forEach((record, i) => {
      log.at(record.ts);
      readPanelRecord(
        i === 0 && record.say === 'text' ? 'task' : asString(record.say ?? record.ask),
        record,
        turn,
        log,
      );
    });
    endCall(turn, log);
  },
};

interface Turn {
  call?: Call;
  output: string;
}

function endCall(turn: Turn, log: SessionLog): void {
  // Whether the user allowed a call is not stored, so only output shows that a command ran.
  if (turn.output && turn.call?.outcome.kind === 'unknown') log.result(turn.call, { output: turn.output });
  turn.call = undefined;
  turn.output = '';
}

function readPanelRecord(kind: string, record: JsonObject, turn: Turn, log: SessionLog): void {
  const text = asString(record.text);
  const fields = asObject(text.startsWith('{') && parseJson(text));
  switch (kind) {
    case 'task':
    case 'user_feedback':
      return log.say('prompt', text);
    case 'reasoning':
      return log.say('thought', text);
    case 'text':
    case 'completion_result':
    case 'followup':
    case 'plan_mode_respond':
      return readProse(asString(fields.question ?? fields.response ?? text), log);
    case 'api_req_started':
      log.addTokens(sumOf(fields, ['tokensIn', 'cacheReads', 'cacheWrites']), asNumber(fields.tokensOut));
      return endCall(turn, log);
    case 'command':
      endCall(turn, log);
      turn.call = log.call({ tool: 'execute_command', command: text.replace(/REQ_APP$/, '') });
      return;
    case 'tool':
    case 'use_mcp_server':
      endCall(turn, log);
      turn.call = log.call({
        tool: asString(fields.tool) || kind,
        input: { ...fields, tool: undefined },
        action: panelAction(fields),
      });
      if (record.type === 'say') log.result(turn.call, { output: '', isError: false });
      return;
    case 'command_output':
      turn.output += text && `${text}\n`;
      return;
    case 'error':
    case 'diff_error': {
      // A call that is malformed, or whose edit doesn't apply, may never have been shown.
      const call = turn.call ?? log.call({ tool: kind, action: kind === 'error' ? 'other' : 'edit' });
      log.result(call, { output: text, isError: true });
      return endCall(turn, log);
    }
  }
}

function panelAction({ tool }: JsonObject): Call['action'] | undefined {
  if (tool === 'newFileCreated' || tool === 'appliedDiff') return 'edit';
  return asString(tool).startsWith('listFiles') ? 'search' : undefined;
}
