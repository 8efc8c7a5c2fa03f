import { groupBy } from '../../text/collections';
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
import { actionOf } from '../content';
import { pathOfUri } from '../fileUri';
import type { Result } from '../outcomes';
import type { DocumentReader } from '../reader';
import { safeId } from '../sessionId';
import type { SessionLog } from '../sessionLog';
import { statedExitResult } from './shared/wordings';

/** What the model asked for and got. The parts that the editor shows hold neither. */
interface ModelCall {
  id: string;
  tool: string;
  input: JsonObject;
  output?: string;
}

export const FORMAT = { format: 'copilot-chat', agent: 'Copilot Chat' };
const DENIED = 0;
const SKIPPED = 5;
const CANCELLED_STATE = 2;

export const copilotChat: DocumentReader = {
  kind: 'document',
  ...FORMAT,
  claims(document) {
    const { requests, responderUsername } = asObject(document);
    const first = asObjects(requests)[0] ?? {};
    return Array.isArray(requests) && (responderUsername !== undefined || ('message' in first && 'response' in first));
  },
  read(document, log) {
    const chat = asObject(document);
    openChat(chat, log);
    asArray(chat.requests).forEach((request, position) => readRequest(asObject(request), position, log));
    closeChat(chat, log);
  },
};

/** All that `openChat`, `closeChat` and `readRequest` look at. A change to any other field changes no step. */
export const FIELDS_READ = {
  opening: /^(?:sessionId|creationDate)$/,
  closing: /^(?:lastMessageDate|customTitle)$/,
  request:
    /^(?:requestId|timestamp|message|response|result|confirmation|isSystemInitiated|isCanceled|modelState|(?:prompt|completion|output)Tokens)$/,
};

export function openChat({ sessionId, creationDate }: JsonObject, log: SessionLog): void {
  log.identify({ id: asString(sessionId) });
  log.at(creationDate);
}

export function closeChat({ lastMessageDate, customTitle }: JsonObject, log: SessionLog): void {
  log.at(lastMessageDate);
  log.identify({ title: asString(customTitle) });
}

/** An export has no session id, and goes by its first request's. The stored chat notes that id, to be matched with it. */
function identifyBy(firstRequest: JsonObject, log: SessionLog): void {
  const { header } = log.state;
  const id = asString(firstRequest.requestId);
  if (!header.id) log.identify({ id });
  else if (id) header.exportId = safeId(id);
}

export function readRequest(request: JsonObject, position: number, log: SessionLog): void {
  if (position === 0) identifyBy(request, log);
  const result = asObject(request.result);
  const parts = asObjects(request.response);
  log.at(request.timestamp);
  log.in(pathOf(parts.find((part) => part.baseUri)?.baseUri));
  // Pressing "Continue" or "Try again" is stored as a request.
  if (!request.confirmation && !request.isSystemInitiated)
    log.say('prompt', asString(asObject(request.message).text ?? request.message));
  const usage = { ...asObject(result.metadata), ...asObject(result.usage), ...request };
  log.addTokens(asNumber(usage.promptTokens), asNumber(usage.completionTokens ?? usage.outputTokens));
  const asked = pair(parts.filter(isInvocation), modelCalls(asObject(result.metadata)));
  const cancelled = request.isCanceled === true || asObject(request.modelState).value === CANCELLED_STATE;
  let prose = '';
  const flush = (): void => {
    // An edit leaves the empty fence that it was shown in.
    log.say('reply', prose.replace(/^`{3,}\s+`{3,}$/gm, ''));
    prose = '';
  };
  for (const part of parts) {
    if (part.kind === undefined) prose += asString(part.value);
    else if (part.kind === 'markdownContent') prose += asString(asObject(part.content).value);
    else if (part.kind === 'inlineReference') prose += `\`${nameOf(asObject(part.inlineReference))}\``;
    else if (part.kind === 'thinking' || isInvocation(part)) {
      flush();
      if (isInvocation(part)) readInvocation(part, asked.get(part), cancelled, log);
      else log.say('thought', [part.value].flat().map(asString).join(''));
    }
  }
  flush();
}

const isInvocation = (part: JsonObject): boolean => part.kind === 'toolInvocationSerialized';

function pathOf(uri: unknown): string {
  const path = asString(asObject(uri).path);
  return path ? path.replace(/^\/(?=[A-Za-z]:)|(?<=.)\/$/g, '') : pathOfUri(asString(uri));
}

function nameOf(reference: JsonObject): string {
  return (
    asString(reference.name) ||
    (pathOf(reference.uri ?? reference)
      .split('/')
      .at(-1) ??
      '')
  );
}

function commandOf(part: JsonObject): string | undefined {
  const { kind, commandLine, command } = asObject(part.toolSpecificData);
  return kind === 'terminal' ? asString(asObject(commandLine).original ?? command) : undefined;
}

function modelCalls(metadata: JsonObject): ModelCall[] {
  const results = asObject(metadata.toolCallResults);
  return asObjects(metadata.toolCallRounds)
    .flatMap((round) => asObjects(round.toolCalls))
    .map((call) => {
      const result = results[asString(call.id)];
      return {
        id: asString(call.id).replace(/__vscode-\d+$/, ''),
        tool: asString(call.name),
        input: asObject(parseJson(asString(call.arguments))),
        output: isObject(result) ? renderedText(result.content) : undefined,
      };
    });
}

/** The text leaves of a tree of render nodes. It keeps its own stack, as a patch log's depth is not limited. */
function renderedText(content: unknown): string {
  const leaves: string[] = [];
  for (const stack = [content]; stack.length;) {
    const node = stack.pop();
    if (typeof node === 'string') leaves.push(node);
    else if (Array.isArray(node)) for (const child of asArray(node).toReversed()) stack.push(child);
    else if (isObject(node)) {
      if (node.lineBreakBefore === true && leaves.at(-1)?.endsWith('\n') === false) leaves.push('\n');
      stack.push(node.text ?? node.children ?? node.node ?? node.value);
    }
  }
  return leaves.join('');
}

/** Older files give the two copies of a call unrelated ids. Order then decides, but only if neither copy has gaps. */
function pair(parts: JsonObject[], calls: ModelCall[]): Map<JsonObject, ModelCall | undefined> {
  const byId = new Map(calls.map((call) => [call.id, call]));
  const pairs = new Map(parts.map((part) => [part, byId.get(asString(part.toolCallId))]));
  const taken = new Set(pairs.values());
  const left = groupBy(
    calls.filter((call) => !taken.has(call)),
    ({ tool, input }) => (actionOf(tool) === 'shell' ? `$ ${asString(input.command)}` : actionOf(tool)),
  );
  const unpaired = groupBy(
    parts.filter((part) => !pairs.get(part) && !asString(part.toolId).endsWith('_internal')),
    (part) => (commandOf(part) === undefined ? actionOf(asString(part.toolId)) : `$ ${commandOf(part)}`),
  );
  for (const [kind, group] of unpaired) {
    const candidates = left.get(kind);
    if (candidates?.length === group.length) group.forEach((part, i) => pairs.set(part, candidates[i]));
  }
  return pairs;
}

function readInvocation(part: JsonObject, asked: ModelCall | undefined, cancelled: boolean, log: SessionLog): void {
  const terminal = asObject(part.toolSpecificData);
  const call = log.call({
    id: asString(part.toolCallId),
    tool: asked?.tool ?? asString(part.toolId),
    input: asked?.input ?? { path: pathOf(Object.values(asObject(asObject(part.invocationMessage).uris))[0]) },
    command: asString(asObject(terminal.commandLine).userEdited) || commandOf(part),
    cwd: pathOf(terminal.cwd),
  });
  const details = asObject(part.resultDetails);
  const shown = asObject(terminal.terminalCommandOutput).text;
  const text = typeof shown === 'string' ? shown : (asked?.output ?? (renderedText(details.output) || undefined));
  const result: Result = statedExitResult(text ?? '');
  const exitCode = asNumber(asObject(terminal.terminalCommandState).exitCode) ?? result.exitCode;
  const confirmed = asObject(part.isConfirmed).type;
  const silent = text === undefined && exitCode === undefined && details.isError !== true;
  if (part.isConfirmed === false || confirmed === DENIED || confirmed === SKIPPED) {
    result.outcome = { kind: 'rejected', by: 'user' };
  } else if (silent && (call.command !== undefined || part.isComplete === false)) {
    result.outcome = { kind: cancelled && part.isComplete === false ? 'cancelled' : 'unknown' };
  } else if (exitCode === undefined && asked?.input.isBackground === true) {
    result.outcome = { kind: 'unknown' };
  }
  log.result(call, { ...result, exitCode, isError: details.isError === true || undefined });
}
