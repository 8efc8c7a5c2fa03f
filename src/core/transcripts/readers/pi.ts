import { asNumber, asObject, asString, type JsonObject } from '../../text/json';
import { textOfContent } from '../content';
import type { Result } from '../outcomes';
import type { RecordReader } from '../reader';
import type { SessionLog } from '../sessionLog';
import { addUsage, readReplyContent } from './shared/messages';
import { statedExitResult } from './shared/wordings';

const SKIPPED = /^\{"type":"(?!message"|session"|session_init")\w+"/;

export const pi: RecordReader = {
  kind: 'records',
  format: 'pi',
  agent: 'pi',

  claims: (records) =>
    records.some(
      (record) =>
        (record.type === 'session' && 'id' in record && 'cwd' in record) ||
        (record.type === 'message' && 'role' in asObject(record.message)),
    ),

  narrow: (line) => (SKIPPED.test(line.toString('latin1', 0, 60)) ? undefined : line.toString()),

  read(record, log) {
    if (record.type === 'session_init') log.identify({ title: asString(record.task) });
    if (record.type !== 'session' && record.type !== 'message') return;
    log.at(record.timestamp);
    if (record.type === 'message') return readMessage(asObject(record.message), log);
    log.identify({ id: asString(record.id) });
    log.in(record.cwd);
  },
};

function readMessage(message: JsonObject, log: SessionLog): void {
  if (message.role === 'assistant') {
    addUsage(message.usage, log);
    const calls = readReplyContent(message.content, log);
    // The calls of a reply that broke off are never run.
    if (message.stopReason !== 'aborted' && message.stopReason !== 'error') return;
    for (const call of calls) log.result(call, { output: '', outcome: { kind: 'cancelled' } });
  } else if (message.role === 'toolResult') {
    log.result(asString(message.toolCallId), resultOf(message));
  } else if (message.role === 'user' && message.attribution !== 'agent') {
    log.say('prompt', textOfContent(message.content));
  }
}

function resultOf({ content, isError, details }: JsonObject): Result {
  const output = textOfContent(content);
  if (isError === true) {
    if (output.endsWith('Command aborted')) return { output, isError, outcome: { kind: 'cancelled' } };
    return { ...statedExitResult(output), isError };
  }
  // Agents built on pi report some failures only in the details.
  const { status, error, exitCode: code } = asObject(details);
  const exitCode = asNumber(code);
  if (exitCode || status === 'error')
    return { output: asString(error) || output, outcome: { kind: 'failed', exitCode } };
  return { output, isError: false };
}
