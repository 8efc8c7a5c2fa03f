import { join } from 'node:path';
import { readPart } from '../../core/system/journal';
import { asObject, asString } from '../../core/text/json';
import { codexResult, exitCodeOf, patchedFile } from '../../core/transcripts/readers/shared/wordings';
import type { Client } from './client';
import { nestedCall, nestedEntry, nestedReply, TIMEOUT_SECONDS } from './nested';

/** A longer one on `SessionEnd` draws a warning at every start. */
const END_TIMEOUT_SECONDS = 3;
/** Room for the lines of a few parallel calls, besides this one's own output. */
const TAIL_BYTES = 64 * 1024;

/** The hook is sent no exit code, but by then it is at the end of the transcript. */
function recordedExit(transcript: string, id: string, output: string): number | undefined {
  const tail = readPart(transcript, -TAIL_BYTES - 4 * output.length);
  const start = tail.lastIndexOf(`"CommandExecution","id":${JSON.stringify(id)}`);
  const end = tail.indexOf('\n', start);
  return start < 0
    ? undefined
    : exitCodeOf(/[,{]"exit_code":(-?\d+)/.exec(tail.toString('latin1', start, end < 0 ? undefined : end))?.[1]);
}

export const codex: Client = {
  name: 'codex',
  title: 'Codex',

  file: '.codex/hooks.json',
  userFile: ({ env, home }) => join(env.CODEX_HOME || join(home, '.codex'), 'hooks.json'),
  events: {
    SessionStart: 'start',
    UserPromptSubmit: 'prompt',
    PreToolUse: 'call',
    PostToolUse: 'result',
    Stop: 'stop',
    SessionEnd: 'end',
  },
  entry: (command, event) =>
    nestedEntry(command, { timeout: event === 'SessionEnd' ? END_TIMEOUT_SECONDS : TIMEOUT_SECONDS }),
  approval:
    'Trust this project in Codex, then type /hooks there and approve each hook. Until then Codex skips them silently.',

  callIn(payload) {
    const patch = payload.tool_name === 'apply_patch' && asString(asObject(payload.tool_input).command);
    return { ...nestedCall(payload), ...(patch && { input: { path: patchedFile(patch) } }) };
  },
  resultIn({ tool_name: tool, tool_response: response, tool_use_id: id, transcript_path: transcript }) {
    const output = asString(response);
    return tool === 'Bash'
      ? { output, exitCode: recordedExit(asString(transcript), asString(id), output) }
      : codexResult(output);
  },
  reply: nestedReply,
  injectionMark: '"developer"',
};
