// Claude Code's protocol, which the others have taken up in whole or in part.
import type { Answer } from '../../core/project/delivery/agentEvent';
import { asString, type JsonObject } from '../../core/text/json';
import type { CallRecord } from '../../core/transcripts/sessionLog';

/** Far above what a hook takes. It only bounds the harm of a machine that has stalled. */
export const TIMEOUT_SECONDS = 10;

export function nestedEntry(command: string, handler: JsonObject, group: JsonObject = {}): JsonObject {
  return { ...group, hooks: [{ type: 'command', command, ...handler }] };
}

export function nestedCall({ tool_use_id: id, tool_name: tool, tool_input: input }: JsonObject): CallRecord {
  return { id: asString(id), tool: asString(tool), input };
}

export function nestedReply(hookEventName: string, { context, message, refusal }: Answer): JsonObject {
  const said = refusal
    ? { permissionDecision: 'deny', permissionDecisionReason: refusal }
    : { additionalContext: context };
  return { hookSpecificOutput: { hookEventName, ...said }, systemMessage: message };
}
