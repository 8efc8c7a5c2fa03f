import { asNumber, asObject, asObjects, asString, isObject, type JsonObject } from '../../text/json';
import type { Outcome } from '../session';
import type { RecordReader } from '../reader';
import type { SessionLog } from '../sessionLog';
import { noteExit, notePoll, settle, type ShellResult } from './shared/longCommands';
import { sumOf } from './shared/messages';
import { remember, take } from './shared/recent';
import { copilotShellResult } from './shared/wordings';

/** Calls that have started and not completed, with the answer to their permission request if it was no. */
type Open = { id: string; refusal?: Outcome }[];

const SKIPPED = /^\{"type":"(?:hook\.|system\.message|assistant\.turn)/;

export const copilotCli: RecordReader = {
  kind: 'records',
  format: 'copilot-cli',
  agent: 'Copilot CLI',

  claims: (records) =>
    records.some(
      ({ type, data }) =>
        isObject(data) && /^(?:session\.start|(?:user|assistant)\.message|tool\.execution_\w+)$/.test(asString(type)),
    ),

  narrow: (line) => (SKIPPED.test(line.toString('latin1', 0, 40)) ? undefined : line.toString()),

  read(record, log) {
    const data = asObject(record.data);
    const id = asString(data.toolCallId);
    const open = log.memory<Open>(() => []);
    if (/^(?:hook|system\.message|assistant\.turn)/.test(asString(record.type))) return;
    log.at(record.timestamp);
    switch (record.type) {
      case 'session.start':
      case 'session.resume':
        // VS Code writes the same events under the same `producer`, and adds its own version.
        log.identify({ id: asString(data.sessionId), agent: data.vscodeVersion ? 'Copilot Chat' : undefined });
        return log.in(asObject(data.context).cwd);
      case 'session.context_changed':
        return log.in(data.cwd);
      case 'user.message':
        if ((data.source ?? 'user') === 'user' && !data.isAutopilotContinuation && !record.agentId)
          log.say('prompt', asString(data.content));
        return;
      case 'assistant.message':
        log.addTokens(0, asNumber(data.outputTokens));
        log.say('thought', asString(data.reasoningText));
        return log.say('reply', asString(data.content));
      case 'tool.execution_start':
        remember(open, { id });
        return startCall(id, data, log);
      case 'permission.completed':
        for (const call of open) if (call.id === id) call.refusal = refusalOf(asString(asObject(data.result).kind));
        return;
      case 'tool.execution_complete': {
        const result = resultOf(data);
        return settle(id, { ...result, outcome: take(open, (call) => call.id === id)?.refusal ?? result.outcome }, log);
      }
      case 'system.notification': {
        const { type, shellId, exitCode } = asObject(data.kind);
        return type === 'shell_completed' ? noteExit(asString(shellId), asNumber(exitCode), log) : undefined;
      }
      case 'abort':
        for (const call of open.splice(0)) log.result(call.id, { output: '', outcome: { kind: 'cancelled' } });
        return;
      case 'session.shutdown': {
        const usages = asObjects(Object.values(asObject(data.modelMetrics))).map(({ usage }) => asObject(usage));
        const input = usages.reduce((sum, usage) => sum + sumOf(usage, ['inputTokens']), 0);
        return log.setTokens(Math.max(input, log.state.header.tokens.input), undefined);
      }
    }
  },
};

function startCall(id: string, { toolName, arguments: input }: JsonObject, log: SessionLog): void {
  const tool = asString(toolName);
  const { shellId, sessionId } = asObject(input);
  if (/^(?:read|write)_(?:bash|powershell)$/.test(tool)) {
    notePoll(id, asString(shellId ?? sessionId), log);
    log.call({ id, tool, input, action: 'other' });
  } else {
    log.call({ id, tool, input });
  }
}

function refusalOf(kind: string): Outcome | undefined {
  if (kind === 'cancelled') return { kind };
  return kind.startsWith('denied') ? { kind: 'rejected', by: kind.endsWith('by-user') ? 'user' : 'policy' } : undefined;
}

function resultOf({ success, result, error }: JsonObject): ShellResult {
  if (success === false) {
    const { message, code } = asObject(error);
    const by = code === 'rejected' ? 'user' : code === 'denied' ? 'policy' : undefined;
    return { output: asString(message), isError: true, outcome: by && { kind: 'rejected', by } };
  }
  // VS Code says only that the tool returned, which a failed command does too.
  if (!isObject(result)) return { output: '', outcome: { kind: 'unknown' } };
  return copilotShellResult(asString(result.content));
}
