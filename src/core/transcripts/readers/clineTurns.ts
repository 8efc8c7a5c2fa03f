// The text that Cline and Roo Code exchange with the model, which all their formats hold.
import { asObject, asString, parseJson } from '../../text/json';
import type { Result } from '../outcomes';
import type { Call } from '../session';
import type { SessionLog } from '../sessionLog';
import { answered } from './shared/awaited';
import { readProse } from './shared/messages';
import { exitCodeOf } from './shared/wordings';

const TOOLS = `execute_command read_file write_to_file replace_in_file apply_diff apply_patch insert_content
  search_and_replace edit_file search_files list_files list_code_definition_names codebase_search browser_action
  use_mcp_tool access_mcp_resource load_mcp_documentation web_fetch web_search use_skill new_task new_rule switch_mode
  fetch_instructions update_todo_list ask_followup_question attempt_completion plan_mode_respond plan_mode_response
  act_mode_respond summarize_task condense`.split(/\s+/);
const XML_CALL = new RegExp(`<(${TOOLS.join('|')})>([^]*?)(?:</\\1>|$)`);
const XML_ARGUMENT = /<(?!args>|file>)(\w{1,40})>([^]*?)(?:<\/\1>|$)/g;
/** Their result is what the user said next. */
const TALKS = /^(?:ask_followup_question|attempt_completion|(?:plan|act)_mode_respon(?:d|se))$/;

const RESULT_HEADING = /^\[(\w{1,40})(?: (?:for|in|to) [^]{0,3000}?)?\] Result:$/m;
const BOILERPLATE = /<environment_details>|^# (?:TODO LIST|task_progress|TASK PROGRESS)|^\[TASK RESUMPTION\]/m;
const TYPED = /<(task|feedback|user_message|answer)>([^]*?)(?:<\/\1>|$)/g;
const FEEDBACK = /feedback:\n<(feedback)>([^]*?)(?:<\/\1>|$)/g;
const WORKSPACE = /^# Current Work(?:ing|space) Directory \(((?:\/|[A-Za-z]:).{0,1000}?)\) Files/m;
/** The panel's copy of a request labels each native result, and ends in a placeholder until it is sent. */
const NEXT_BLOCK = /\n\n(?:\[Tool(?: \(Error\))?\]\n|Loading\.\.\.)$/;
const COMMAND_HEADER = /^Command (?:executed|failed with)([^]{0,1000}?)(?:\nOutput:|$)/;

/** Reads prose and the calls written into it as XML. */
export function readAssistantText(text: string, log: SessionLog): Call[] {
  const calls: Call[] = [];
  const pieces = text.replace(/^\[Response interrupted by .*/gm, '').split(XML_CALL);
  for (let i = 0; i < pieces.length; i += 3) {
    const [prose = '', tool, body = ''] = pieces.slice(i, i + 3);
    readProse(prose, log);
    if (!tool) continue;
    const input = Object.fromEntries(
      [...body.matchAll(XML_ARGUMENT)].map(([, name = '', value = '']) => [name, value.trim()]),
    );
    calls.push(readCall('', tool, input, log));
  }
  return calls;
}

export function readCall(id: string, tool: string, input: unknown, log: SessionLog): Call {
  if (!TALKS.test(tool)) return log.call({ id, idsRepeat: true, tool, input });
  const { result, response, question } = asObject(input);
  log.say('reply', asString(result ?? response ?? question));
  return log.call({ id, idsRepeat: true, tool });
}

/** Results, machine text and now and then something typed. `id` is set where the text is one call's native result. */
export function readUserText(text: string, log: SessionLog, id = '', isError?: boolean): void {
  readWorkspace(text, log);
  const [opening = '', ...pieces] = text.split(RESULT_HEADING);
  if (id)
    return readResult(
      answered(log, id),
      pieces.length && !opening.trim() ? pieces.slice(1).join('\n') : text,
      log,
      isError,
    );
  readTyped(opening, TYPED, log);
  for (let i = 0; i < pieces.length; i += 2) {
    readResult(
      answered(log, '', (call) => call.tool === pieces[i]),
      pieces[i + 1] ?? '',
      log,
    );
  }
}

function readTyped(text: string, tags: RegExp, log: SessionLog): void {
  for (const [, , typed = ''] of text.matchAll(tags)) log.say('prompt', typed);
}

export function readWorkspace(text: string, log: SessionLog): void {
  const workspace = WORKSPACE.exec(text);
  log.in(workspace?.[1]);
  if (workspace?.[0].includes('Workspace')) log.identify({ agent: 'Roo Code' });
}

export interface HeadedResult {
  tool: string;
  /** The command, path or pattern that the heading quotes. */
  subject?: string;
  result: Result;
}

/** The results in a request to the model, without those that are only what the user said next. */
export function headedResults(request: string): HeadedResult[] {
  const headings = [...request.matchAll(new RegExp(RESULT_HEADING, 'gm'))];
  return headings.flatMap(({ 0: heading, 1: tool = '', index }, i) => {
    if (TALKS.test(tool)) return [];
    const text = request.slice(index + heading.length, headings[i + 1]?.index).replace(NEXT_BLOCK, '');
    return { tool, subject: /'([^]*)'/.exec(heading)?.[1], result: reportIn(bodyOf(text)).result };
  });
}

function bodyOf(text: string): string {
  const end = text.search(BOILERPLATE);
  return (end < 0 ? text : text.slice(0, end)).trim();
}

/** Roo Code words its faults and refusals as JSON. */
function reportIn(body: string): { result: Result; feedback: string } {
  const { status, message, error, feedback } = asObject(body.startsWith('{"status"') && parseJson(body));
  const result = resultOf(status ? `${asString(message)}\n${asString(error)}` : body);
  if (status === 'error') result.isError = true;
  if (status === 'denied') result.outcome = { kind: 'rejected', by: 'user' };
  return { result, feedback: asString(feedback) };
}

function readResult(call: Call | undefined, text: string, log: SessionLog, isError?: boolean): void {
  if (call && TALKS.test(call.tool)) {
    log.result(call, { output: '', isError: false });
    return readTyped(text, TYPED, log);
  }
  const body = bodyOf(text);
  const { result, feedback } = reportIn(body);
  log.result(call, isError ? { ...result, isError } : result);
  log.say('prompt', feedback);
  // A file that was read may quote the same tags.
  readTyped(body, FEEDBACK, log);
  readTyped(text.slice(body.length).split('[TASK RESUMPTION]')[1] ?? '', TYPED, log);
}

function resultOf(text: string): Result {
  const fault = /^The tool execution failed.*\n(?:<error>)?([^]*?)(?:<\/error>|$)/.exec(text);
  if (fault) return { output: fault[1] ?? '', isError: true };
  if (/^Tool .{0,40}was interrupted|^Task was interrupted/.test(text))
    return { output: text, outcome: { kind: 'cancelled' } };
  if (text.startsWith('Command execution blocked by'))
    return { output: text, outcome: { kind: 'rejected', by: 'policy' } };
  const header = COMMAND_HEADER.exec(text);
  if (!header) return { output: text };
  const output = text.slice(header[0].length).trim();
  const exitCode = exitCodeOf(/exit code:? (-?\d+)/i.exec(header[0])?.[1]);
  // The terminal's whole screen is then shown, with the errors of earlier commands.
  const lost = exitCode === undefined && output.startsWith("The command's output could not be captured");
  return lost ? { output: '', outcome: { kind: 'unknown' } } : { output, exitCode };
}
