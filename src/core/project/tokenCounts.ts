// The tokenizer takes longer to load than the rest of a command takes to run, so its counts are kept.
import { join } from 'node:path';
import { tokenCounter, type TokenCounter } from '../recall/tokens';
import { readIfPresent, writeCache } from '../system/files';
import { hashOf } from '../text/hash';
import { errorCode } from '../text/problem';
import type { Project } from './project';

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
  const counts = new Map(wanted.map((text) => [text, new RegExp(`${hashOf(text)} (\\d+)\n`).exec(saved)?.[1]]));
  if (![...counts.values()].includes(undefined)) return (text) => Number(counts.get(text));

  const countTokens = await tokenCounter();
  const known = new Map(saved.split('\n').map((line) => line.split(' ') as [string, string]));
  const lines = [...new Set([...wanted, ...everything()])].map((text) => {
    const key = hashOf(text);
    return `${key} ${known.get(key) ?? countTokens(text)}\n`;
  });
  try {
    writeCache(path, lines.join(''));
  } catch (error) {
    if (!errorCode(error)) throw error;
  }
  return countTokens;
}
