import type { Reader } from '../reader';
import { claudeCode } from './claudeCode';
import { codex, codexDocument } from './codex';
import { githubActions } from './githubActions';
import { plainText } from './plainText';

/** Among readers of one kind, the first that claims a file reads it. */
export const READERS: readonly Reader[] = [claudeCode, codex, codexDocument, githubActions, plainText];
