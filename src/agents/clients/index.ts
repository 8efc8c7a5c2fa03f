import { claudeCode } from './claudeCode';
import type { Client } from './client';
import { codex } from './codex';
import { copilot } from './copilot';
import { cursor } from './cursor';
import { gemini } from './gemini';

export const CLIENTS: readonly Client[] = [claudeCode, codex, gemini, copilot, cursor];
