// Cline's `ui_messages.json`: what the chat panel showed. Each request to the model is among its records, and holds the
// results of the calls before it. Where the request is left out, what the panel showed of a call has to do.
import { asNumber, asObject, asObjects, asString, parseJson, type JsonObject } from '../../text/json';
import { actionOf } from '../content';
import type { Result } from '../outcomes';
import type { DocumentReader } from '../reader';
import type { Action, Call } from '../session';
import type { SessionLog } from '../sessionLog';
import { AGENT } from './cline';
import { headedResults, readWorkspace, type HeadedResult } from './clineTurns';
import { readProse, sumOf } from './shared/messages';
import { remember, take } from './shared/recent';

/** A call since the last request, with what the panel showed of its result. */
interface Shown {
  call: Call;
  result?: Result;
}

interface Turn {
  shown: Shown[];
  /** Errors shown with no call. A call that is malformed or forbidden is not shown itself. */
  faults: { kind: string; result: Result }[];
}

const PANEL_ACTIONS: [RegExp, Action][] = [
  [/^(?:newFileCreated|appliedDiff|fileDeleted|diff_error)$/, 'edit'],
  [/^listFiles/, 'search'],
];

export const clinePanel: DocumentReader = {
  kind: 'document',
  format: 'cline-ui',
  ...AGENT,
  claims: (document) =>
    asObjects(document).some((record) => 'ts' in record && (record.type === 'say' || record.type === 'ask')),
  read(document, log) {
    const turn: Turn = { shown: [], faults: [] };
    asObjects(document).forEach((record, i) => {
      log.at(record.ts);
      readRecord(i === 0 && record.say === 'text' ? 'task' : asString(record.say ?? record.ask), record, turn, log);
    });
    endTurn(turn, [], log);
  },
};

function readRecord(kind: string, record: JsonObject, turn: Turn, log: SessionLog): void {
  const text = asString(record.text);
  const fields = asObject(text.startsWith('{') && parseJson(text));
  const latest = turn.shown.at(-1);
  switch (kind) {
    case 'task':
    case 'user_feedback':
      return log.say('prompt', text);
    case 'reasoning':
      return log.say('thought', text);
    case 'text':
    case 'completion_result':
    case 'plan_completion_result':
    case 'followup':
    case 'plan_mode_respond':
    case 'act_mode_respond':
      return readProse(asString(fields.question ?? fields.response ?? text), log);
    case 'api_req_started':
      endTurn(turn, headedResults(asString(fields.request)), log);
      readWorkspace(asString(fields.request), log);
      return addTokens(fields, log);
    case 'deleted_api_reqs':
    case 'subagent_usage':
      return addTokens(fields, log);
    case 'command':
    case 'tool':
    case 'use_mcp_server':
    case 'use_subagents':
    case 'browser_action_launch':
    case 'browser_action':
      return void remember(turn.shown, show(kind, record, fields, log));
    case 'command_output':
    case 'mcp_server_response':
    case 'browser_action_result':
      if (latest && text) latest.result = { output: `${latest.result?.output ?? ''}${text}\n` };
      return;
    case 'error':
    case 'diff_error':
      if (latest) latest.result = { output: text, isError: true };
      else remember(turn.faults, { kind, result: { output: text, isError: true } });
      return;
    case 'clineignore_error':
    case 'rooignore_error':
    case 'command_permission_denied':
      remember(turn.faults, { kind, result: { output: text, outcome: { kind: 'rejected', by: 'policy' } } });
  }
}

function addTokens(usage: JsonObject, log: SessionLog): void {
  log.addTokens(sumOf(usage, ['tokensIn', 'cacheReads', 'cacheWrites']), asNumber(usage.tokensOut));
}

const panelAction = (tool: string): Action | undefined => PANEL_ACTIONS.find(([name]) => name.test(tool))?.[1];

function show(kind: string, { type, text, partial }: JsonObject, fields: JsonObject, log: SessionLog): Shown {
  const tool = asString(fields.tool) || kind;
  const call =
    kind === 'command'
      ? log.call({ tool: 'execute_command', command: asString(text).replace(/REQ_APP$/, '') })
      : log.call({ tool, input: { ...fields, tool: undefined }, action: panelAction(tool) });
  // A tool is `said` if it needed no approval. The answer to one that was `asked` is not among the panel's records.
  const ran = kind === 'tool' && type === 'say' && partial !== true;
  return { call, result: ran ? { output: '', isError: false } : undefined };
}

function endTurn(turn: Turn, results: HeadedResult[], log: SessionLog): void {
  let unshown = 0;
  for (const { tool, subject, result } of results) {
    const action = actionOf(tool);
    const alike = ({ call }: Shown): boolean => call.action === action;
    const same = (each: Shown): boolean => alike(each) && (each.call.command ?? each.call.input?.path) === subject;
    // A file that was read may quote a heading, so only a result that went wrong can stand for a call not shown.
    const wentWrong = result.isError === true || result.outcome?.kind === 'rejected' || unshown < turn.faults.length;
    const shown = take(turn.shown, same) ?? take(turn.shown, alike);
    if (shown) log.result(shown.call, result);
    else if (wentWrong) {
      const command = action === 'shell' ? subject : undefined;
      log.result(log.call({ tool, command, input: { path: subject } }), result);
      unshown++;
    }
  }
  for (const { call, result } of turn.shown.splice(0)) if (result) log.result(call, result);
  for (const { kind, result } of turn.faults.splice(0).slice(unshown))
    log.result(log.call({ tool: kind, action: panelAction(kind) ?? 'other' }), result);
}
