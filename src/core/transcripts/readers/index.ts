import type { Reader } from '../reader';
import { aider } from './aider';
import { atif } from './atif';
import { claudeCode } from './claudeCode';
import { cline, clineMarkdown } from './cline';
import { clinePanel } from './clinePanel';
import { codex, codexDocument } from './codex';
import { copilotChat } from './copilotChat';
import { copilotChatLog } from './copilotChatLog';
import { copilotCli } from './copilotCli';
import { cursor, cursorMarkdown, cursorText } from './cursor';
import { geminiCli, geminiCliDocument } from './geminiCli';
import { githubActions } from './githubActions';
import { gptme } from './gptme';
import { hookRecording } from './hookRecording';
import { messageArray, messageLines } from './messageArrays';
import { openCode } from './openCode';
import { openHands, openHandsDocument } from './openHands';
import { pi } from './pi';
import { plainText } from './plainText';
import { specStory } from './specStory';
import { miniSweAgent, sweAgent } from './sweAgent';

/** Among readers of one kind, the first that claims a file reads it. */
export const READERS: readonly Reader[] = [
  hookRecording,
  claudeCode,
  codex,
  codexDocument,
  copilotChat,
  copilotChatLog,
  copilotCli,
  cursor,
  cursorText,
  cursorMarkdown,
  geminiCli,
  geminiCliDocument,
  cline,
  clinePanel,
  clineMarkdown,
  aider,
  specStory,
  openCode,
  pi,
  gptme,
  sweAgent,
  miniSweAgent,
  openHands,
  openHandsDocument,
  atif,
  messageLines,
  messageArray,
  githubActions,
  plainText,
];
