// How each harness words a result. Exports and request logs keep the wording and lose the flags around it.
import { asNumber, asObject, asString, isObject, parseJson } from '../../../text/json';
import { withoutInjected } from '../../content';
import type { Result } from '../../outcomes';
import type { Outcome } from '../../session';
import type { ShellResult } from './longCommands';

/** A harness's own lines lie within this many characters of either end of a result. */
const MARGIN = 600;

export const exitCodeOf = (digits: string | undefined): number | undefined =>
  digits === undefined ? undefined : asNumber(Number(digits));

/** Parts a text at a closing remark. The pattern's groups come back in `found`. */
function splitTrailer(text: string, trailer: RegExp): { body: string; found: (string | undefined)[] } {
  const start = Math.max(0, text.length - MARGIN);
  const match = trailer.exec(text.slice(start));
  return match ? { body: text.slice(0, start + match.index), found: match.slice(1) } : { body: text, found: [] };
}

export function claudeResult(text: string, isError: boolean): Result {
  if (!isError) return { output: text, isError };
  const exit = /^(?:Error: )?Exit code (\d+)\n?/.exec(text);
  const output = text.slice(exit?.[0].length ?? 0).replace(/<\/?tool_use_error>/g, '');
  const interrupted = output.includes('[Request interrupted by user');
  return { output, isError, exitCode: exitCodeOf(exit?.[1]), outcome: interrupted ? { kind: 'cancelled' } : undefined };
}

const CODEX_FAILURE =
  /^(?:apply_patch verification failed|failed in sandbox|execution error|error:|\w+ failed(?:: | for `)|Script failed)/;
const CODEX_NOT_RUN = /^(?:Command blocked by|aborted)/;
const CODEX_REFUSAL =
  /^(?:(?:exec command|patch) rejected|user (?:rejected|cancelled) MCP|This action was rejected|`[^]{1,3000}?` rejected: |Rejected\()/;
const CODEX_HEADER = /^(?:Chunk ID|Exit code|Wall time|Command|Process)\b[^]*?\nOutput:\n?/;
const CODEX_JSON = /^\{"(?:output|metadata)"/;

/** A refusal can be wrapped in the message of a failure. "User approval settings" are a policy, and no one was asked. */
function codexRefusal(text: string): Outcome | undefined {
  const ending = text.slice(-MARGIN);
  if (/rejected by user(?! approval)|^user \w+ MCP/.test(ending)) return { kind: 'rejected', by: 'user' };
  const byPolicy = /(?:`|patch|command) rejected: |approval settings|This action was rejected/.test(text);
  return byPolicy ? { kind: 'rejected', by: 'policy' } : undefined;
}

/** The exit code comes in three encodings, and only the header above `Output:` is Codex's own. */
export function codexResult(text: string): ShellResult {
  const wrapped = CODEX_JSON.test(text) ? asObject(parseJson(text)) : {};
  if (isObject(wrapped.metadata))
    return { output: asString(wrapped.output), exitCode: asNumber(wrapped.metadata.exit_code) };
  if (CODEX_FAILURE.test(text)) {
    const wrapsRefusal = /Rejected\(|^.{0,200}rejected by user/.test(text);
    return { output: text, isError: true, outcome: wrapsRefusal ? codexRefusal(text) : undefined };
  }
  if (CODEX_REFUSAL.test(text)) return { output: text, outcome: codexRefusal(text) ?? { kind: 'failed' } };
  if (CODEX_NOT_RUN.test(text)) return { output: text };
  const header = CODEX_HEADER.exec(text.slice(0, 4000))?.[0];
  if (!header) {
    const aborted = /^Wall time: .*\naborted by user/.test(text);
    return { output: text, isError: false, outcome: aborted ? { kind: 'cancelled' } : undefined };
  }
  return {
    output: text.slice(header.length),
    isError: false,
    exitCode: exitCodeOf(/^(?:Exit code:|Process exited with code) (-?\d+)/m.exec(header)?.[1]),
    processId: /^Process running with session ID (\d+)/m.exec(header)?.[1],
  };
}

/** The first file that one of Codex's patches changes. */
export const patchedFile = (patch: string): string | undefined => /^\*\*\* \w+ File: (.+)/m.exec(patch)?.[1];

const COPILOT_TRAILER =
  /<(?:(?:exited|shellId: \S+ completed) with exit code (-?\d+)|command with (?:shellId|sessionId|id): (\S+) (?:is still running|moved to background)[^<>]*|command started in (?:detached )?background with \w+: ([^\s<>]+))>\s*$/;

export function copilotShellResult(text: string): ShellResult {
  const { body, found } = splitTrailer(text, COPILOT_TRAILER);
  return { output: body, isError: false, exitCode: exitCodeOf(found[0]), processId: found[1] ?? found[2] };
}

const GEMINI_TRAILER =
  /(?:\nError: \(none\))?(?:\nExit Code: (?:(-?\d+)|\(none\)))?(?:\n(?:Signal|Background PIDs|Process Group PGID): .*)*$/;

/** Newer builds print no exit code for a zero. */
export function geminiShellResult(text: string): Result {
  const bare = withoutInjected(text)
    .replace(/<\/?untrusted_context>/g, '')
    .trim();
  if (!/^(?:Command|Output): /.test(bare)) return { output: bare };
  const { body, found } = splitTrailer(bare, GEMINI_TRAILER);
  const output = body.replace(/^(?:Command: [^]*?\nDirectory: .*\n)?Output: (?:\(empty\))?/, '');
  return { output, exitCode: exitCodeOf(found[0]) ?? 0 };
}

/** mini-swe-agent's result, in tags or as JSON; undefined for any other text. */
export function returnCodeResult(text: string): Result | undefined {
  if (/^\s*\{\s*"returncode"/.test(text)) {
    const { returncode, output, output_head: head, output_tail: tail } = asObject(parseJson(text));
    return { output: [output, head, tail].map(asString).join('\n'), exitCode: asNumber(returncode) };
  }
  const code = /^\s*(?:<exception>([^]*?)<\/exception>\s*)?<returncode>(-?\d+)<\/returncode>/.exec(text);
  if (!code) return undefined;
  const output = text.slice(code[0].length).replace(/<\/?output(?:_head|_tail)?>/g, '');
  return { output: (code[1] ?? '') + output, exitCode: exitCodeOf(code[2]) };
}

const STATED_EXIT =
  /^\[?(?:(?:The c|C)ommand (?:exited|completed|finished) with (?:exit )?code|Return code:) (-?\d+)\.?\]?$/m;

/** A result that closes by stating its exit code, as pi, gptme, OpenHands and VS Code word it. */
export function statedExitResult(text: string): Result {
  const { body, found } = splitTrailer(text, STATED_EXIT);
  return { output: body, exitCode: exitCodeOf(found[0]) };
}

/** A result from a harness that is not known. */
export function anyResult(text: string): Result {
  if (/^(?:<tool_use_error>|(?:Error: )?Exit code \d)/.test(text)) return claudeResult(text, true);
  if (CODEX_JSON.test(text) || /^(?:Chunk ID: |Exit code: |apply_patch verification)/.test(text)) {
    const { processId, ...result } = codexResult(text);
    return processId ? { ...result, outcome: { kind: 'unknown' } } : result;
  }
  if (/^Process Group PGID: /m.test(text.slice(-MARGIN))) return geminiShellResult(text);
  return returnCodeResult(text) ?? statedExitResult(text);
}
