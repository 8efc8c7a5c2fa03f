import { asObject, asObjects, asString, isObject } from '../../text/json';
import { textOfContent } from '../content';
import type { LineReader, RecordReader } from '../reader';
import type { SessionLog } from '../sessionLog';
import { readProse, readReplyContent } from './shared/messages';
import { bySections, withoutRule } from './shared/sections';

const AGENT = { agent: 'Cursor', recordsResults: false } as const;
const ID_IN_PATH = /(?:\/([^/]+)\/subagents)?\/([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\.\w+$/;

function idFromPath(path: string): string | undefined {
  const [, parent, own] = ID_IN_PATH.exec(path) ?? [];
  return parent ? `${parent}/${own}` : own;
}

/** What surrounds `<user_query>` is injected, and so is a turn of nothing but other tags. */
function readPrompt(text: string, log: SessionLog): void {
  const typed = /<user_query>([^]*?)(?:<\/user_query>|$)/.exec(text)?.[1];
  if (typed !== undefined || !/^\s*<\w+>/.test(text)) log.say('prompt', typed ?? text);
}

/** It stands for reasoning that Cursor hides. */
const withoutHidden = (text: string): string => text.replace(/^\[REDACTED\]$/gm, '');

export const cursor: RecordReader = {
  kind: 'records',
  format: 'cursor',
  ...AGENT,
  idFromPath,
  claims: (records) =>
    records.some(
      ({ role, message }) => (role === 'user' || role === 'assistant') && isObject(message) && 'content' in message,
    ),
  read({ role, message }, log) {
    const { content } = asObject(message);
    if (role === 'user') readPrompt(textOfContent(content), log);
    if (role !== 'assistant') return;
    const blocks = asObjects(content).map((block) => ({ ...block, text: withoutHidden(asString(block.text)) }));
    readReplyContent(blocks.length ? blocks : content, log);
  },
};

export const cursorText: LineReader = {
  kind: 'lines',
  format: 'cursor-text',
  ...AGENT,
  idFromPath,
  claims: (head) => /^(?:user|assistant):\n/.test(head.trimStart()) && /^(?:<user_query>|\[Tool call\] )/m.test(head),
  ...bySections<'user' | 'assistant' | 'call'>({
    opens(line, current) {
      if (line === 'user:') return { kind: 'user' };
      if (line === 'assistant:' || line.startsWith('[Tool result]')) return { kind: 'assistant' };
      if (line.startsWith('[Tool call] ')) return { kind: 'call', text: line.slice('[Tool call] '.length) };
      return current?.kind === 'call' && /^(?:<think>|\[Thinking\])/.test(line)
        ? { kind: 'assistant', text: line }
        : undefined;
    },
    read({ kind, text }, log) {
      if (kind === 'user') return readPrompt(text, log);
      if (kind === 'assistant') return readProse(withoutHidden(text), log);
      // The later lines of a value are not indented, so it runs to the next name.
      const [tool = '', ...fields] = text.split(/\n {2}(\w+): ?/);
      const input = Object.fromEntries(
        fields.flatMap((name, i) => (i % 2 ? [] : [[name, fields[i + 1]?.trim()] as const])),
      );
      log.call({ tool: tool.split('\n', 1)[0]?.trim() ?? '', input });
    },
  }),
};

export const cursorMarkdown: LineReader = {
  kind: 'lines',
  format: 'cursor-markdown',
  ...AGENT,
  claims: (head) => /^_Exported on .{1,80} from Cursor\b/m.test(head.slice(0, 600)),
  ...bySections<'prompt' | 'reply'>({
    opens: (line) => (line === '**User**' ? { kind: 'prompt' } : line === '**Cursor**' ? { kind: 'reply' } : undefined),
    read: ({ kind, text }, log) => log.say(kind, withoutRule(text)),
  }),
};
