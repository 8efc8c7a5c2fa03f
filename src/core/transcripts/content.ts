// What the formats have in common: content blocks, tool names, and text that no person typed.
import { asArray, asObject, asString } from '../text/json';
import type { Action } from './session';

/** The text of a string, or of a list of content blocks. */
export function textOfContent(content: unknown): string {
  if (typeof content === 'string') return content;
  return asArray(content)
    .map((block) => asString(block) || asString(asObject(block).text))
    .filter(Boolean)
    .join('\n');
}

/** Tool names in lower case, without punctuation or a namespace. */
const ACTIONS: [Action, RegExp][] = [
  [
    'shell',
    /^(?:bash|sh|shell|powershell|terminal|exec|run|localshell|shellcommand|bashcommand|execcommand|execute(?:bash|command)|run(?:shellcommand|interminal|terminal(?:cmd|command)|commands?))$/,
  ],
  [
    'edit',
    /edit|write(?!stdin|bash|agent|todos)|patch|replace|^create(?:file)?$|^insert|^delete(?:file)?$|^save$|^append$/,
  ],
  [
    'search',
    /grep|glob|^find(?:files?|textinfiles)?$|(?<!web|tool)search(?:files?|filecontent|dir|codebase)?$|^list(?:dir|directory|files)$|^ls$/,
  ],
  ['read', /^(?:read|view|open|cat)(?:files?|manyfiles)?$/],
];

export function actionOf(tool: string, input?: unknown): Action {
  // One editor tool both shows and changes files.
  if (asObject(input).command === 'view' && /edit/i.test(tool)) return 'read';
  const name = tool
    .toLowerCase()
    .replace(/^(?:functions|container|copilot)[._]/, '')
    .replace(/_v\d+$|[^a-z]/g, '');
  if (/^(?:todo|mcp|task)/.test(name)) return 'other';
  return ACTIONS.find(([, pattern]) => pattern.test(name))?.[0] ?? 'other';
}

const INJECTED_TAGS =
  'system[-_]reminder|hook_context|(?:Pre|Post)ToolUse-context|environment_(?:context|details)|user_instructions|' +
  'trajectory-tips-request|session_context|state_snapshot|task-notification|teammate-message|turn_aborted|subagent_notification|system_notification|ide_\\w+|' +
  '(?:local-)?command-(?:name|message|stdout|stderr|caveat)|bash-(?:input|stdout|stderr)|user-prompt-submit-hook';
const INJECTED = new RegExp(`<(${INJECTED_TAGS})[ >][^]*?(?:</\\1>|$)`, 'g');

/** The heading of our own block. Tips must never be learnt from tips. */
export const OWN_HEADING = 'Relevant Learnings from Past Executions';
/** Opens a guard's refusal. */
export const RETRY_PASSES =
  'A guard refused this call once. If it is right after all, make the same call again and it will run.';
/** These two lines enclose the block in a rule file. */
export const BLOCK_START = '<!-- trajectory-tips:start -->';
export const BLOCK_END = '<!-- trajectory-tips:end -->';
const OWN_BLOCK = new RegExp(
  `#{0,6} ?${OWN_HEADING}(?:\\r?\\n(?:(?:Topic notes|Always in this project|For this task|Apply when|Steps|Avoid|Domain|Similarity):.*|\\[PRIORITY: .*\\r?\\n.*|(?:-|\\d+\\.|###|⚠️| ) .*|(?=\\r?\\n)))*`,
  'g',
);

/** Text without what a harness, a hook or we ourselves put into it. */
export function withoutInjected(text: string): string {
  const untagged = text.includes('<') ? text.replace(INJECTED, '') : text;
  return untagged.includes(OWN_HEADING) ? untagged.replace(OWN_BLOCK, '') : untagged;
}

/** The ids of the tips in any block of ours that a text holds. */
export function tipsIn(text: string): string[] {
  if (!text.includes(OWN_HEADING)) return [];
  const blocks = text.match(OWN_BLOCK)?.join('\n') ?? '';
  return [...blocks.matchAll(/^(?:- |\[PRIORITY: ).* \(([^()\n]{1,100})\):?(?:<\/\w+>)?\r?$/gm)].map(
    ([, id = '']) => id,
  );
}
