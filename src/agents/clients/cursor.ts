import { join } from 'node:path';
import { asNumber, asObject, asString, parseJson } from '../../core/text/json';
import type { Client } from './client';
import { nestedCall, TIMEOUT_SECONDS } from './nested';

export const cursor: Client = {
  name: 'cursor',
  title: 'Cursor',

  file: '.cursor/hooks.json',
  userFile: ({ home }) => join(home, '.cursor', 'hooks.json'),
  preamble: { version: 1 },
  // No reply to one of its permission hooks is known to be neutral, so none is registered.
  events: {
    sessionStart: 'start',
    beforeSubmitPrompt: 'prompt',
    postToolUse: 'result',
    postToolUseFailure: 'result',
    preCompact: 'compaction',
    stop: 'stop',
    sessionEnd: 'end',
  },
  entry: (command) => ({ command, timeout: TIMEOUT_SECONDS }),
  approval: 'Cursor loads the hooks by itself, in a workspace that you have trusted.',

  isCaller: (payload) => 'cursor_version' in payload,
  blind: true,
  callIn: nestedCall,
  resultIn({ error_message: error, failure_type: failure, is_interrupt: interrupted, tool_output: given }) {
    if (interrupted) return { output: '', outcome: { kind: 'cancelled' } };
    if (failure === 'permission_denied') return { output: asString(error), outcome: { kind: 'rejected', by: 'user' } };
    if (failure ?? error) return { output: asString(error), isError: true };
    const { exitCode, stdout, stderr, output } = asObject(typeof given === 'string' ? parseJson(given) : given);
    return { output: [stdout, stderr, output].map(asString).join('\n'), isError: false, exitCode: asNumber(exitCode) };
  },
  reply: (event, { context }) => ({ ...(/submit/i.test(event) && { continue: true }), additional_context: context }),
};
