import { join } from 'node:path';
import { asObject, asString } from '../../core/text/json';
import { textOfContent } from '../../core/transcripts/content';
import { geminiShellResult } from '../../core/transcripts/readers/shared/wordings';
import type { Client } from './client';
import { nestedCall, nestedEntry, nestedReply, TIMEOUT_SECONDS } from './nested';

export const gemini: Client = {
  name: 'gemini',
  title: 'Gemini CLI',

  file: '.gemini/settings.json',
  userFile: ({ env, home }) => join(env.GEMINI_CLI_HOME || home, '.gemini', 'settings.json'),
  events: {
    SessionStart: 'start',
    BeforeAgent: 'prompt',
    BeforeTool: 'call',
    AfterTool: 'result',
    AfterAgent: 'stop',
    SessionEnd: 'end',
  },
  entry: (command) => nestedEntry(command, { name: 'trajectory-tips', timeout: TIMEOUT_SECONDS * 1000 }),
  approval: 'Start Gemini CLI and trust the folder. It warns of new hooks once, and then runs them.',

  // `PreCompress` fires before every request, whether or not anything is compressed.
  compactionMark: '[{"text":"Got it. Thanks for the additional context!"}]',
  callIn: nestedCall,
  resultIn({ tool_name: tool, tool_response: response }) {
    const { llmContent, error } = asObject(response);
    if (error) return { output: asString(asObject(error).message) || textOfContent(llmContent), isError: true };
    return tool === 'run_shell_command' ? geminiShellResult(textOfContent(llmContent)) : { output: '', isError: false };
  },
  reply: (event, answer) =>
    answer.refusal ? { decision: 'deny', reason: answer.refusal } : nestedReply(event, answer),
  injectionMark: '<hook_context>',
};
