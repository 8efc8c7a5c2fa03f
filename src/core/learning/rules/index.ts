import type { Message } from '../../transcripts/session';
import type { Facts, Rule } from '../rule';
import { commitHook, commitMessage } from './commitHooks';
import { alreadyInFolder, needsFolder } from './folders';
import { foundCommand } from './foundCommand';
import { missingProgram } from './missingProgram';
import { narrowerTest } from './narrowerTest';
import { statedFix, statedLesson } from './prose';
import { hookRefusal, ignoredPath, protectedBranch } from './refusals';
import { repair } from './repair';
import { repeatedSearch } from './repeatedSearch';
import { statedFailure } from './statedFailure';
import { toolSuggestion } from './toolSuggestion';
import { unknownFlag } from './unknownFlag';
import { missingHelper, unknownField, unknownSubcommand } from './unknownName';
import { unquotedGlob } from './unquotedGlob';

/** For a call that failed or was refused. The first rule that spots something explains it. */
export const FAILURE_RULES: Rule[] = [
  hookRefusal,
  protectedBranch,
  ignoredPath,
  missingHelper,
  unquotedGlob,
  alreadyInFolder,
  needsFolder,
  unknownFlag,
  unknownSubcommand,
  unknownField,
  missingProgram,
  commitMessage,
  commitHook,
  toolSuggestion,
  repair,
];

export const SUCCESS_RULES: Rule[] = [narrowerTest, foundCommand, repeatedSearch];

/** For a call whose result the format doesn't record. */
export const BLIND_RULES: Rule[] = [statedFailure];

export const PROSE_RULES: Rule<Facts, Message>[] = [statedFix, statedLesson];

export const RULES = new Map(
  [...FAILURE_RULES, ...SUCCESS_RULES, ...BLIND_RULES, ...PROSE_RULES].map((rule) => [rule.name, rule]),
);
