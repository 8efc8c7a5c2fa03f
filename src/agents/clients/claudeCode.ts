import { join } from 'node:path';
import { asObject, asString } from '../../core/text/json';
import { claudeResult } from '../../core/transcripts/readers/shared/wordings';
import type { Client } from './client';
import { nestedCall, nestedEntry, nestedReply, TIMEOUT_SECONDS } from './nested';

export const claudeCode: Client = {
  name: 'claude-code',
  title: 'Claude Code',

  file: '.claude/settings.local.json',
  events: {
    SessionStart: 'start',
    SubagentStart: 'start',
    UserPromptSubmit: 'prompt',
    PreToolUse: 'call',
    PostToolUse: 'result',
    PostToolUseFailure: 'result',
    Stop: 'stop',
    SessionEnd: 'end',
  },
  // Git Bash would take the `/c` of the Windows command for a drive.
  entry: (command, _, windows) =>
    nestedEntry(command, { timeout: TIMEOUT_SECONDS, ...(windows && { shell: 'powershell' }) }),
  approval: 'Start a new Claude Code session. It runs hooks once you have trusted the folder.',

  callIn: nestedCall,
  resultIn({ error, is_interrupt: interrupted, tool_response: response }) {
    if (interrupted) return { output: '', outcome: { kind: 'cancelled' } };
    if (typeof error === 'string') return claudeResult(error, true);
    const { stdout, stderr } = asObject(response);
    return { output: `${asString(stdout)}\n${asString(stderr)}`, isError: false };
  },
  transcriptOf: ({ transcript_path: path, agent_id: subagent }) =>
    subagent
      ? join(asString(path).replace(/\.jsonl$/, ''), 'subagents', `agent-${asString(subagent)}.jsonl`)
      : undefined,
  reply: nestedReply,
  // Other lines repeat a hook's output whether or not the model was given it.
  injectionMark: '"hook_additional_context"',
};
