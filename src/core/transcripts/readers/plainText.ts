// Any other text: a shell log, a Markdown write-up, or a mix of the two.
import { hashOf } from '../../text/hash';
import { OWN_HEADING } from '../content';
import type { LineReader } from '../reader';
import type { SessionLog } from '../sessionLog';
import { appendLine } from './shared/openBlock';

interface Block {
  type: 'call' | 'prose' | 'prompt' | 'reply';
  /** The prose, or the command's output. */
  text: string;
  command: string;
  line: number;
  exitCode?: number;
}

interface Memory {
  block?: Block;
  /** The fence we are inside, and whether its lines are commands even without a prompt. */
  fence?: { marker: string; script: boolean };
  inOwnBlock?: boolean;
  /** It has had a heading, a speaker or a fence, so it is more than a shell's log. */
  marked?: boolean;
  /** Hashes of the latest blocks, to know a section that was pasted twice. */
  seen: string[];
  /** Blocks that so far repeat earlier ones in order, and the position in `seen` of the next one if it goes on. */
  repeat?: { blocks: Block[]; length: number; next: number };
}

const STAMP = /^\[?(\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?:? +/;
const PROMPT =
  /^(?:(?:\([\w.-]+\) )?(?:\[[^\]]{1,80}\]|[\w.-]+@[\w.-]+(?:[: ][^$#%]{0,120})?|[~/][^\s$]{0,120} ?|(?:ba|z)?sh-[\d.]+)[$#%]|[$❯]|PS (?:[A-Z]:|\/)[^>]{0,200}>|[A-Z]:\\[^>]{0,200}>|(?:Running|Executing|Ran)(?: command)?:) +(\S.*)$/;
const EXIT =
  /^[[(]?(?:(?:process |command )?(?:exited|failed|finished|completed) with )?(?:exit(?: code| status)?|code|status)[:= ] ?(\d+)[\])]?\.?$/i;
const SPEAKER = /^(?:#{1,4} +|\*\*)?(?:(user|human|task|prompt)|assistant|agent|ai)(?::\*\*|\*\*:?|:|$) *(.*)$/i;
const HEADING = /^#{1,6} +(.+)/;
const SHOWS_DOCUMENT = /^(?:cat|head|tail|less|sed|curl|wget|type|Get-Content|gh \w+ view|gh api|git show) /;
const FENCE = /^\s*(`{3,}|~{3,})\s*(\w*)/;

/** Fewer blocks than this in the same order are a retry, not a copy. */
const REPEATED_SECTION = 3;
const REMEMBERED_BLOCKS = 512;

export const plainText: LineReader = {
  kind: 'lines',
  format: 'text',
  agent: 'Plain text',
  claims: () => false,

  read(raw, log) {
    const memory = memoryOf(log);
    const stamp = STAMP.exec(raw);
    const line = raw.slice(stamp?.[0].length ?? 0).trimEnd();
    if (stamp?.[1]) log.at(stamp[0].replace(/[[\]]|:? +$/g, '').replace(',', '.'));
    if (skipsOwnBlock(line, memory)) return;
    const { block } = memory;
    const fence = FENCE.exec(line);
    const command = PROMPT.exec(line.trimStart())?.[1];
    // In a bare log, what a shown file or page holds is output, however much it looks like a write-up.
    if (
      block &&
      !command &&
      !stamp &&
      !memory.marked &&
      SHOWS_DOCUMENT.test(block.command) &&
      !block.command.endsWith('\\')
    )
      return addOutput(block, line);
    if (fence || (block?.type !== 'call' && (SPEAKER.test(line) || HEADING.test(line)))) memory.marked = true;
    if (fence) crossFence(fence[1] ?? '', fence[2] ?? '', log);
    else if (block?.type === 'call' && !block.text && block.command.endsWith('\\'))
      block.command = appendLine(block.command, line);
    else if (command) open(log, 'call', '', command);
    else if (memory.fence) readFenced(line, log);
    else readUnfenced(line, Boolean(stamp), log);
  },

  end(log) {
    close(log);
    endRepeat(log);
  },
};

const memoryOf = (log: SessionLog): Memory => log.memory<Memory>(() => ({ seen: [] }));

/** A pasted block runs to the next heading, prompt, time or speaker. */
function skipsOwnBlock(line: string, memory: Memory): boolean {
  if (line.includes(OWN_HEADING)) return (memory.inOwnBlock = true);
  if (memory.inOwnBlock && (/^##? /.test(line) || PROMPT.test(line) || SPEAKER.test(line) || FENCE.test(line)))
    memory.inOwnBlock = false;
  return memory.inOwnBlock ?? false;
}

function crossFence(marker: string, language: string, log: SessionLog): void {
  const memory = memoryOf(log);
  if (!memory.fence) {
    memory.fence = { marker, script: /^(?:bash|sh|shell|zsh)$/.test(language) };
    // A fence right after a script holds that script's output.
    if (memory.block?.type !== 'call' || memory.block.text.trim()) close(log);
  } else if (marker.startsWith(memory.fence.marker)) {
    delete memory.fence;
    if (memory.block?.text.trim()) close(log);
    else if (memory.block) memory.block.text = '\n';
  }
}

function readFenced(line: string, log: SessionLog): void {
  const { block, fence } = memoryOf(log);
  if (fence?.script && (!block || block.text === '\n') && line.trim() && !line.startsWith('#'))
    open(log, 'call', '', line);
  else if (block?.type === 'call') addOutput(block, line);
}

function readUnfenced(line: string, stamped: boolean, log: SessionLog): void {
  const { block } = memoryOf(log);
  const speaker = SPEAKER.exec(line);
  const heading = HEADING.exec(line)?.[1];
  const edited = /^(?:Edited|Modified|Wrote|Patched) (\S+\.\w+)\.?$/.exec(line)?.[1];
  const afterScript = block?.type === 'call' && block.text === '\n';
  if (edited) {
    close(log);
    endRepeat(log);
    log.result(log.call({ tool: 'edit', input: { path: edited } }), { output: '', isError: false });
  } else if (speaker) {
    open(log, speaker[1] ? 'prompt' : 'reply', speaker[2] ?? '');
  } else if (heading && (block?.type !== 'call' || afterScript || block.text.endsWith('\n'))) {
    close(log);
    endRepeat(log);
    log.say('heading', heading);
  } else if (afterScript) {
    if (line && !/^\W*(?:output|result)\W*$/i.test(line)) open(log, 'prose', line);
  } else if (block?.type === 'call' && !(stamped && isNarration(line))) {
    addOutput(block, line);
  } else if (!line) {
    if (block?.text) close(log);
  } else if (block && block.type !== 'call' && !stamped) {
    block.text = appendLine(block.text, line);
  } else {
    open(log, 'prose', line);
  }
}

/** Where every line has a time, output has one too. A whole sentence that is no error is the agent speaking. */
function isNarration(line: string): boolean {
  return (
    /^\p{Lu}\p{Ll}*[ ':].* .*[.!]$/u.test(line) && !/^(?:Error|Fatal|Unknown|Cannot|Could|Failed|Warning)/.test(line)
  );
}

function addOutput(block: Block, line: string): void {
  const exit = EXIT.exec(line.trim());
  if (exit) block.exitCode = Number(exit[1]);
  else block.text = appendLine(block.text, line);
}

function open(log: SessionLog, type: Block['type'], text: string, command = ''): void {
  close(log);
  memoryOf(log).block = { type, text, command, line: log.state.line };
}

function close(log: SessionLog): void {
  const memory = memoryOf(log);
  const { block, seen } = memory;
  if (!block) return;
  delete memory.block;
  const hash = hashOf(block.command, block.text.trim()).slice(0, 10);
  if (memory.repeat && seen[memory.repeat.next] !== hash) endRepeat(log);
  const earlier = memory.repeat?.next ?? seen.lastIndexOf(hash);
  if (earlier < 0) return emit(block, hash, log);
  const repeat = (memory.repeat ??= { blocks: [], length: 0, next: 0 });
  repeat.next = earlier + 1;
  if (++repeat.length < REPEATED_SECTION) repeat.blocks.push(block);
  else repeat.blocks = [];
}

function endRepeat(log: SessionLog): void {
  const memory = memoryOf(log);
  const blocks = memory.repeat?.blocks ?? [];
  delete memory.repeat;
  for (const block of blocks) emit(block, hashOf(block.command, block.text.trim()).slice(0, 10), log);
}

function emit(block: Block, hash: string, log: SessionLog): void {
  const { seen } = memoryOf(log);
  if (seen.push(hash) > REMEMBERED_BLOCKS) seen.shift();
  const { line } = log.state;
  log.state.line = block.line;
  if (block.type !== 'call') log.say(block.type, block.text);
  else
    log.result(log.call({ tool: 'shell', command: block.command }), { output: block.text, exitCode: block.exitCode });
  log.state.line = line;
}
