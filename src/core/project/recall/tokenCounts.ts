// The tokenizer takes longer to load than the rest of a command takes to run, so its counts are kept.
import { join } from 'node:path';
import { tokenCounter, type TokenCounter } from '../../recall/tokens';
import { readIfPresent, stampOf, writeCache } from '../../system/files';
import { hashOf } from '../../text/hash';
import { errorCode } from '../../text/problem';
import type { Project } from '../project';

/** The file has a line of this many bytes for each text: its hash, and its count. The lines are sorted. */
const LINE = 25;

/** The picker asks on every keystroke. */
let latest: { path: string; stamp: number; saved: string } | undefined;

function lookUp(saved: string, key: string): number | undefined {
  for (let low = 0, high = Math.floor(saved.length / LINE); low < high;) {
    const middle = (low + high) >> 1;
    const line = saved.slice(middle * LINE, (middle + 1) * LINE);
    if (line.startsWith(key)) return Number(line.slice(key.length)) || undefined;
    if (line < key) low = middle + 1;
    else high = middle;
  }
  return undefined;
}

/**
 * A counter for the `wanted` texts. If one of them is new, all of `everything` is counted while the tokenizer is
 * loaded, so that the next task finds its tips counted too.
 */
export async function cachedCounter(
  project: Project,
  wanted: string[],
  everything: () => string[],
): Promise<TokenCounter> {
  const path = join(project.state, 'cache', 'o200k-counts-2');
  const stamp = stampOf(path);
  if (latest?.path !== path || latest.stamp !== stamp) latest = { path, stamp, saved: readIfPresent(path) ?? '' };
  const { saved } = latest;
  const counts = new Map(wanted.map((text) => [text, text ? lookUp(saved, hashOf(text)) : 0]));
  const counter = (text: string): number => Number(counts.get(text));
  if (![...counts.values()].includes(undefined)) return counter;

  const countTokens = await tokenCounter();
  const lines = [...new Set([...wanted, ...everything()])].map((text) => {
    const key = hashOf(text);
    counts.set(text, lookUp(saved, key) ?? countTokens(text));
    return `${`${key} ${counts.get(text)}`.padEnd(LINE - 1)}\n`;
  });
  try {
    writeCache(path, lines.sort().join(''));
  } catch (error) {
    if (!errorCode(error)) throw error;
  }
  return counter;
}
