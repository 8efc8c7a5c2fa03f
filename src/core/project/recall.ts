import { DEFAULT_BUDGET, fillBlock, piecesOf, renderBlock, type Entry } from '../recall/block';
import { habits, rank, type Query, type Ranked } from '../recall/rank';
import { tokenCounter } from '../recall/tokens';
import type { Tip } from '../tips/tip';
import type { Catalog, Listed } from './catalog';
import type { Project } from './project';
import type { Summary } from './snapshotFile';
import { cachedCounter } from './tokenCounts';

/** Each field given must hold. */
export interface Filter {
  domain?: string;
  category?: string;
  priority?: string[];
  status?: string;
  /** ISO time. Undated tips pass. */
  since?: string;
}

export function filterTips(tips: Listed[], { domain, category, priority, status, since }: Filter): Listed[] {
  const passes = (tip: Summary): boolean =>
    (!domain || tip.domain === domain) &&
    (!category || tip.category === category) &&
    (!priority || priority.includes(tip.priority)) &&
    (!status || tip.status === status) &&
    (!since || !tip.created || tip.created >= since);
  return tips.filter(({ summary }) => passes(summary));
}

export const DEFAULT_TOP = 5;

export interface Found {
  /** `none` when no tip passes the filter. */
  method: 'lexical' | 'none';
  results: Ranked<Listed>[];
}

/** Only active tips are ever recalled. */
export function searchTips(catalog: Catalog, query: Query, filter: Filter = {}, top = DEFAULT_TOP): Found {
  const tips = filterTips(catalog.tips, { ...filter, status: 'active' });
  return { method: tips.length ? 'lexical' : 'none', results: rank(query, tips, new Date()).slice(0, top) };
}

export interface Block {
  text: string;
  entries: Entry[];
  /** Tips that apply and did not fit the budget. */
  left: Entry[];
}

/** More tips than this stop being read, whatever the budget allows. */
const MAX_RELEVANT = 8;

export async function composeBlock(
  project: Project,
  catalog: Catalog,
  query: Query,
  filter: Filter = {},
  budget = DEFAULT_BUDGET,
): Promise<Block> {
  const now = new Date();
  const tips = filterTips(catalog.tips, { ...filter, status: 'active' });
  const always = habits(tips, now);
  const relevant = rank(query, tips, now)
    .slice(0, MAX_RELEVANT)
    .map(({ found }) => found.tip);
  const all = fillBlock(always, relevant, Infinity, () => 0, now);
  // No token is shorter than a byte, so a block with few enough bytes fits without being counted.
  const fits = Buffer.byteLength(renderBlock(all, now)) <= budget;
  const pieces = (some: Tip[]): string[] => piecesOf(some, now);
  const counter = fits
    ? undefined
    : await cachedCounter(project, pieces([...always, ...relevant]), () => pieces(catalog.tips.map(({ tip }) => tip)));
  const entries = counter ? fillBlock(always, relevant, budget, counter, now) : all;
  return {
    text: renderBlock(entries, now),
    entries,
    left: all.filter(({ tip }) => !entries.some((entry) => entry.tip === tip)),
  };
}

/** The block for a choice that a person has made, with its exact size. */
export async function measureBlock(entries: Entry[]): Promise<{ text: string; tokens: number }> {
  const text = renderBlock(entries, new Date());
  return { text, tokens: (await tokenCounter())(text) };
}
