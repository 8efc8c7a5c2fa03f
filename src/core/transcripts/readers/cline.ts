// Cline, and Roo Code, which began as a copy of it.
import { asNumber, asObject, asObjects, asString, parseJson, type JsonObject } from '../../text/json';
import { textOfContent } from '../content';
import type { DocumentReader, LineReader } from '../reader';
import type { Call } from '../session';
import type { SessionLog } from '../sessionLog';
import { readAssistantText, readCall, readUserText } from './clineTurns';
import { answered, awaitResults } from './shared/awaited';
import { readProse } from './shared/messages';
import { bySections, withoutRule } from './shared/sections';

const TASK_FILE = /\/(\d{13}|[\da-f-]{36}|(?<=\/tasks\/)[^/]+)\/(?:api_conversation_history|ui_messages)\.json$/;
export const AGENT = { agent: 'Cline', idFromPath: (path: string): string | undefined => TASK_FILE.exec(path)?.[1] };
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
