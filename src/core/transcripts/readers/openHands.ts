import { asArray, asNumber, asObject, asObjects, asString, isObject, type JsonObject } from '../../text/json';
import { textOfContent } from '../content';
import type { Result } from '../outcomes';
import type { DocumentReader, RecordReader } from '../reader';
import type { Call } from '../session';
import type { SessionLog } from '../sessionLog';
import { readProse, sumOf } from './shared/messages';
import { remember, take } from './shared/recent';

/** An observation names its action by the event's id, which starts again in each run. */
type Actions = { id: string; index: number }[];

const CONVERSATION_FOLDER = /\/([\da-f-]{32,36})\/events$/;
const FORMAT = {
  format: 'openhands',
  agent: 'OpenHands',
  idFromPath: (path: string): string | undefined => CONVERSATION_FOLDER.exec(path)?.[1],
};
const TOOL_ACTION = /^(?:run|run_ipython|read|write|edit|browse|browse_interactive|call_tool_mcp|delegate)$/;
const STILL_RUNNING = -1;

export const isEvent = (record: JsonObject): boolean =>
  'source' in record &&
  (/Event$|^UserRejectObservation$/.test(asString(record.kind)) ||
    (typeof record.action === 'string' && 'args' in record) ||
    (typeof record.observation === 'string' && 'extras' in record));

/** A record is an event, or a whole run. The oldest runs list an action and its observation as a pair. */
const eventsOf = (value: unknown): JsonObject[] => {
  const { history, events } = asObject(value);
  return asObjects(asArray(history ?? events ?? (isObject(value) ? [value] : value)).flat());
};

export const openHands: RecordReader = {
  kind: 'records',
  ...FORMAT,
  claims: (records) => records.some((record) => eventsOf(record).some(isEvent)),
  read: readEvents,
};

export const openHandsDocument: DocumentReader = {
  kind: 'document',
  ...FORMAT,
  claims: (document) => eventsOf(document).some(isEvent),
  read: readEvents,
};

const actionsOf = (log: SessionLog): Actions => log.memory<Actions>(() => []);
const idOf = (value: unknown): string => String(asNumber(value) ?? asString(value));

function readEvents(value: unknown, log: SessionLog): void {
  if (asObject(value).history) actionsOf(log).length = 0;
  for (const event of eventsOf(value)) {
    log.at(event.timestamp);
    if (event.kind) readSdkEvent(event, log);
    else if (event.action) readAction(event, log);
    else readObservation(event, log);
  }
}

function started(event: JsonObject, call: Call, log: SessionLog): void {
  remember(actionsOf(log), { id: idOf(event.id), index: call.index });
}

function actionFor(id: unknown, log: SessionLog): Call | undefined {
  return log.callAt(take(actionsOf(log), (action) => action.id === idOf(id))?.index);
}

function shellResult(output: string, code: unknown, isError?: boolean): Result {
  if (code === STILL_RUNNING && !isError) return { output, outcome: { kind: 'unknown' } };
  return { output, isError, exitCode: code === STILL_RUNNING ? undefined : asNumber(code) };
}

function readAction(event: JsonObject, log: SessionLog): void {
  const action = asString(event.action);
  const args = asObject(event.args);
  const metadata = asObject(event.tool_call_metadata);
  if (action === 'message') return log.say(event.source === 'user' ? 'prompt' : 'reply', asString(args.content));
  if (!event.tool_call_metadata && !(event.source === 'agent' && TOOL_ACTION.test(action))) return;
  const usage = asObject(asObject(metadata.model_response).usage);
  // Every call of one response carries that response's usage.
  const share = Math.max(1, asNumber(metadata.total_calls_in_response) ?? 1);
  log.addTokens(
    Math.round(sumOf(usage, ['prompt_tokens']) / share),
    Math.round(sumOf(usage, ['completion_tokens']) / share),
  );
  log.say(action === 'think' ? 'thought' : 'reply', asString(args.thought));
  log.say('reply', asString(args.final_thought));
  const call = log.call({
    id: asString(metadata.tool_call_id),
    idsRepeat: true,
    tool: asString(metadata.function_name) || action,
    action: args.is_input === true ? 'other' : action === 'read' ? action : undefined,
    input: args,
  });
  started(event, call, log);
}

function readObservation(event: JsonObject, log: SessionLog): void {
  const output = asString(event.content);
  const extras = asObject(event.extras);
  const metadata = asObject(extras.metadata);
  if (/^(?:null|agent_state_changed|recall)$/.test(asString(event.observation))) return;
  const call = actionFor(event.cause, log);
  if (event.observation === 'error') {
    // A call too malformed to become an action leaves only its error.
    log.result(call ?? log.call({ tool: 'invalid_call' }), { output, isError: true });
  } else if (event.observation === 'user_rejected') {
    log.result(call, { output, outcome: { kind: 'rejected', by: 'user' } });
  } else {
    log.result(call, shellResult(output, metadata.exit_code ?? extras.exit_code));
    log.in(metadata.working_dir);
  }
}

function readSdkEvent(event: JsonObject, log: SessionLog): void {
  const id = asString(event.tool_call_id);
  const tool = asString(event.tool_name);
  switch (event.kind) {
    case 'MessageEvent': {
      const text = textOfContent(asObject(event.llm_message).content);
      if (event.source === 'agent') readProse(text, log);
      else if (event.source === 'user') log.say('prompt', text);
      return;
    }
    case 'ActionEvent': {
      log.say('thought', asString(event.reasoning_content));
      readProse(textOfContent(event.thought), log);
      const input = isObject(event.action) ? event.action : asObject(event.tool_call).arguments;
      const action = asObject(input).is_input === true ? 'other' : undefined;
      return started(event, log.call({ id, idsRepeat: true, tool, input, action }), log);
    }
    case 'ObservationEvent': {
      const { content, output, command, exit_code: code, is_error: isError, metadata } = asObject(event.observation);
      // An observation repeats its command, so one whose action is missing still tells what was run.
      const call = actionFor(event.action_id, log) ?? log.call({ id, tool, input: { command } });
      log.result(call, shellResult(textOfContent(content ?? output), code, isError === true));
      return log.in(asObject(metadata).working_dir);
    }
    case 'AgentErrorEvent':
      return log.result(id, { output: asString(event.error), isError: true });
    case 'UserRejectObservation': {
      const by = event.rejection_source === 'hook' ? 'policy' : 'user';
      return log.result(id, { output: asString(event.rejection_reason), outcome: { kind: 'rejected', by } });
    }
    case 'ConversationStateUpdateEvent': {
      const models = asObjects(Object.values(asObject(asObject(event.value).usage_to_metrics)));
      const total = (name: string): number =>
        models.reduce((sum, model) => sum + sumOf(asObject(model.accumulated_token_usage), [name]), 0);
      if (models.length) log.setTokens(total('prompt_tokens'), total('completion_tokens'));
    }
  }
}
