// The tokenizer takes longer to load than the rest of a command takes to run, so its counts are kept.
import { join } from 'node:path';
import { tokenCounter, type TokenCounter } from '../recall/tokens';
import { readIfPresent, writeCache } from '../system/files';
import { hashOf } from '../text/hash';
import { errorCode } from '../text/problem';
import type { Project } from './project';

/** Up to this many texts, searching the file for each is quicker than splitting it. */
const FEW = 100;

/**
 * A counter for the `wanted` texts. If one of them is new, all of `everything` is counted while the tokenizer is
 * loaded, so that the next task finds its tips counted too.
 */
export async function cachedCounter(
  project: Project,
  wanted: string[],
  everything: () => string[],
): Promise<TokenCounter> {
  const path = join(project.state, 'cache', 'o200k-counts-1');
  const saved = readIfPresent(path) ?? '';
  const all = (): Map<string, string> => new Map(saved.split('\n').map((line) => line.split(' ') as [string, string]));
  const known = wanted.length > FEW ? all() : undefined;
  const lookUp = (key: string): string | undefined =>
    known ? known.get(key) : new RegExp(`${key} (\\d+)\n`).exec(saved)?.[1];
  const counts = new Map(wanted.map((text) => [text, lookUp(hashOf(text))]));
  const counter = (text: string): number => Number(counts.get(text));
  if (![...counts.values()].includes(undefined)) return counter;

  const [countTokens, before] = [await tokenCounter(), known ?? all()];
  const lines = [...new Set([...wanted, ...everything()])].map((text) => {
    const key = hashOf(text);
    counts.set(text, before.get(key) ?? String(countTokens(text)));
    return `${key} ${counts.get(text)}\n`;
  });
  try {
    writeCache(path, lines.join(''));
  } catch (error) {
    if (!errorCode(error)) throw error;
  }
  return counter;
}
