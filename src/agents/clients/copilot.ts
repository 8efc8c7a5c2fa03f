// Copilot CLI and VS Code's own agent read the same file, and spell their payloads in three ways between them.
import { asObject, asString } from '../../core/text/json';
import { copilotShellResult, statedExitResult } from '../../core/transcripts/readers/shared/wordings';
import type { Client } from './client';
import { nestedCall, nestedReply, TIMEOUT_SECONDS } from './nested';

export const copilot: Client = {
  name: 'copilot',
  title: 'Copilot',

  file: '.github/hooks/trajectory-tips.json',
  preamble: { version: 1 },
  events: {
    SessionStart: 'start',
    UserPromptSubmit: 'prompt',
    PreToolUse: 'call',
    PostToolUse: 'result',
    PostToolUseFailure: 'result',
    PreCompact: 'compaction',
    Stop: 'stop',
    SessionEnd: 'end',
  },
  entry: (command) => ({ type: 'command', command, timeout: TIMEOUT_SECONDS }),
  approval: 'Start a new Copilot session. It runs hooks once you have trusted the folder.',

  isCaller: (payload) => ['timestamp', 'sessionId', 'tool_result'].some((field) => field in payload),
  callIn: (payload) =>
    'toolName' in payload ? { tool: asString(payload.toolName), input: payload.toolArgs } : nestedCall(payload),
  resultIn({ error, tool_response: response, tool_result: result, toolResult }) {
    if (error) return { output: asString(error) || asString(asObject(error).message), isError: true };
    const { text_result_for_llm: text, textResultForLlm } = asObject(result ?? toolResult);
    const output = asString(response ?? text ?? textResultForLlm);
    const shell = copilotShellResult(output);
    if (shell.processId) return { output, outcome: { kind: 'unknown' } };
    return shell.exitCode === undefined ? statedExitResult(output) : shell;
  },
  reply: (event, answer) => ({
    additionalContext: answer.context,
    ...(answer.refusal && { permissionDecision: 'deny', permissionDecisionReason: answer.refusal }),
    ...nestedReply(event, answer),
  }),
};
