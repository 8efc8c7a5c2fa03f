import { createInterface } from 'node:readline/promises';
import { Problem } from '../core/text/problem';
import { MAX_DOCUMENT_BYTES, megabytes } from '../core/transcripts/limits';
import type { Input } from '../core/transcripts/source';

/** A path, or the text on standard input for `-`. */
export async function inputFrom(file: string): Promise<Input> {
  if (file !== '-') return file;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    if ((size += chunk.length) > MAX_DOCUMENT_BYTES)
      throw new Problem(`Standard input is over ${megabytes(MAX_DOCUMENT_BYTES)}. Name a file, which is streamed.`);
  }
  return { name: 'stdin', text: Buffer.concat(chunks).toString() };
}

/** For a change that a script must agree to with `--yes`. */
export async function agrees(question: string): Promise<boolean> {
  const answer = await confirm(question);
  if (answer === undefined) throw new Problem('Nothing was changed. To agree to this, run it again with --yes.');
  return answer;
}

/** Undefined where there is no person to ask. */
export async function confirm(question: string): Promise<boolean | undefined> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return undefined;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return /^y/i.test(await terminal.question(`${question} [y/N] `));
  } finally {
    terminal.close();
  }
}
