// gptme's calls are written into the reply, and their results are the system messages that follow it.
import { asObject, asString, type JsonObject } from '../../text/json';
import type { Result } from '../outcomes';
import type { RecordReader } from '../reader';
import type { Call } from '../session';
import type { SessionLog } from '../sessionLog';
import { answered, awaitResults } from './shared/awaited';
import { addUsage, readProse } from './shared/messages';
import { statedExitResult } from './shared/wordings';

const TOOLS = 'shell|ipython|tmux|save|append|patch|morph|read|gh|browser';
/** A fenced block, a native call as `@tool(id): {…}`, or XML. */
const CALL = new RegExp(
  [
    String.raw`^(?<fence>\x60{3,10})(?<fenced>${TOOLS})(?: (?<path>.*))?\n(?<block>[^]*?)(?:^\k<fence>$|(?![^]))`,
    String.raw`^@(?<native>[\w.]+)\((?<id>[\w:.-]+)\): (?<json>\{(?:\n[^]*?(?:^\}|(?![^]))|.*))`,
    String.raw`^<(?<tag>${TOOLS})(?: [^<>\n]*)?>(?<inner>[^]*?)(?:</\k<tag>>|(?![^]))`,
  ].join('|'),
  'gm',
);
const SHELL_RESULT = /^(?:Ran (?:allowlisted )?command|Command (?:interrupted|timed out|denied))/;
const NOT_RUN = /^(?:Error|Interrupted|(?:Execution d|D)eclined|Aborted)/;
/** Python writes no `Z`. */
const ISO_FORMAT = /^\d{4}-\d\d-\d\dT[\d:.]+(?:[+-]\d\d:\d\d)?$/;

export const gptme: RecordReader = {
  kind: 'records',
  format: 'gptme',
  agent: 'gptme',
  // Its own names open with the date. Any other could be in use on another day or machine.
  idFromPath: (path) => /\/(\d{4}-\d\d-\d\d-[^/]+)\/conversation\.jsonl$/.exec(path)?.[1],
  claims: ([first]) =>
    typeof first?.role === 'string' && typeof first.content === 'string' && ISO_FORMAT.test(asString(first.timestamp)),

  read(record, log) {
    const text = asString(record.content);
    log.at(record.timestamp);
    if (record.role === 'system') {
      readResult(record, text, log);
    } else if (record.role === 'assistant') {
      addUsage(asObject(record.metadata).usage ?? record.metadata, log);
      awaitResults(readReply(text, log), log);
    } else if (record.role === 'user' && !record.hide && !/^\/\w+(?: |$)/.test(text)) {
      log.say('prompt', text);
    }
  },
};

function readReply(text: string, log: SessionLog): Call[] {
  const calls: Call[] = [];
  const sayUpTo = (end?: number): void => readProse(text.slice(position, end).replace(/<\/?tool-use>/g, ''), log);
  let position = 0;
  for (const match of text.matchAll(CALL)) {
    const { fenced, native, tag, id, path, block, json, inner } = match.groups ?? {};
    const tool = fenced ?? native ?? tag ?? '';
    sayUpTo(match.index);
    position = match.index + match[0].length;
    calls.push(
      log.call({ id, tool, input: json ?? { path }, command: tool === 'shell' ? (block ?? inner) : undefined }),
    );
  }
  sayUpTo();
  return calls;
}

function readResult(record: JsonObject, text: string, log: SessionLog): void {
  // Hooks add notices of their own between the results, hidden or in tags.
  if ((record.hide && !record.call_id) || text.startsWith('<')) return;
  const isShell = SHELL_RESULT.test(text);
  const fits = (call: Call): boolean => NOT_RUN.test(text) || isShell === (call.command !== undefined);
  log.result(
    answered(log, asString(record.call_id), fits),
    text.startsWith('Ran ') ? shellResult(text) : otherResult(text),
  );
}

function shellResult(text: string): Result {
  const { output, exitCode = 0 } = statedExitResult(text);
  const printed = output
    .replace(/^Ran .*\n(?:```bash\n[^]*?\n```\n)?/, '')
    .replace(/^(?:`{3,}\w*|No output)$\n?/gm, '');
  return { output: printed, exitCode };
}

function otherResult(output: string): Result {
  return { output, isError: /^(?:Error|Command timed out|Patch failed)/.test(output) || undefined };
}
