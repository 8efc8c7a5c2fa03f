import { asNumber, asObject, asObjects, asString, isObject, type JsonObject } from '../../text/json';
import type { DocumentReader } from '../reader';
import type { SessionLog } from '../sessionLog';
import { readProse, sumOf } from './shared/messages';

export const openCode: DocumentReader = {
  kind: 'document',
  format: 'opencode',
  agent: 'OpenCode',

  claims(document) {
    const { info, messages } = asObject(document);
    return (
      isObject(info) &&
      (asString(info.id).startsWith('ses_') || asObjects(messages).some((message) => 'parts' in message))
    );
  },

  read(document, log) {
    const { info, messages } = asObject(document);
    const { id, parentID, directory, time, title } = asObject(info);
    log.identify({ id: [parentID, id].map(asString).filter(Boolean).join('/') });
    log.in(directory);
    log.at(asObject(time).created);
    for (const message of asObjects(messages)) readMessage(message, Boolean(parentID), log);
    log.identify({ title: asString(title) });
  },
};

function readMessage({ info, parts }: JsonObject, isSubagent: boolean, log: SessionLog): void {
  const { role, time, path, tokens, error, summary } = asObject(info);
  const usage = { ...asObject(tokens), ...asObject(asObject(tokens).cache) };
  log.at(asObject(time).created);
  log.in(asObject(path).cwd);
  log.addTokens(sumOf(usage, ['input', 'read', 'write']), sumOf(usage, ['output', 'reasoning']));
  for (const part of asObjects(parts)) {
    const text = asString(part.text);
    if (part.type === 'tool') readTool(part, asObject(error).name === 'MessageAbortedError', log);
    else if (part.type === 'reasoning') log.say('thought', text);
    else if (part.type !== 'text' || part.synthetic || summary === true) continue;
    else if (role === 'assistant') readProse(text, log);
    else if (!isSubagent) log.say('prompt', text);
  }
}

function readTool({ callID, tool, state }: JsonObject, aborted: boolean, log: SessionLog): void {
  const { status, input, output, error, metadata, time } = asObject(state);
  log.at(asObject(time).start);
  const call = log.call({ id: asString(callID), idsRepeat: true, tool: asString(tool), input });
  log.at(asObject(time).end);
  const { exit } = asObject(metadata);
  if (status === 'error') {
    log.result(call, { output: asString(error).replace(/^Error: (?=The user)/, ''), isError: true });
  } else if (status === 'completed') {
    // A command that was killed has no exit code.
    const outcome = exit === null ? ({ kind: aborted ? 'cancelled' : 'failed' } as const) : undefined;
    log.result(call, { output: asString(output), isError: false, exitCode: asNumber(exit), outcome });
  } else if (aborted) {
    log.result(call, { output: '', outcome: { kind: 'cancelled' } });
  }
}
