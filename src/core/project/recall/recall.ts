import { namedIn } from '../../notes/naming';
import { DEFAULT_BUDGET, fillBlock, piecesOf, renderBlock, sizeOfBlock, type Entry } from '../../recall/block';
import { explain } from '../../recall/explain';
import { profileOf, relationOf, wordLikeness } from '../../recall/likeness';
import { habits, rank, textsOf, type Query, type Ranked } from '../../recall/rank';
import { tokenCounter } from '../../recall/tokens';
import { uniqueBy } from '../../text/collections';
import { isExpected } from '../../text/problem';
import { isPosition } from '../../tips/position';
import { inScope } from '../../tips/scope';
import type { Tip } from '../../tips/tip';
import type { Catalog, Listed } from '../store/catalog';
import type { Models } from '../models/models';
import { outdatedCheck } from '../store/outdated';
import type { Project } from '../project';
import type { Summary } from '../store/snapshotFile';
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

export interface RecallOptions {
  filter?: Filter;
  /** Without them, words alone decide, and nothing leaves the process. */
  models?: Models;
  /** Who will read the tips, where that is known. */
  agent?: string;
}

export interface Found {
  /** `semantic` whenever embeddings took part; `none` when no tip passes the filter. */
  method: 'semantic' | 'lexical' | 'none';
  /** Why a model that is set up took no part. */
  notes: string[];
  results: Ranked<Listed>[];
}

const DEFAULT_TOP = 5;
/** Scores within this share of the best are too close to call. */
const TIE = 0.03;
const MAX_TIED = 6;

/** Only active tips are ever recalled, and none that is outdated. */
export async function searchTips(
  project: Project,
  catalog: Catalog,
  query: Query,
  { filter, models, agent, top = DEFAULT_TOP }: RecallOptions & { top?: number } = {},
): Promise<Found> {
  const tips = filterTips(catalog.tips, { ...filter, status: 'active' });
  const { judge, note } = models?.embedder
    ? await (await import('./meaning')).judgeByMeaning(project, tips, textsOf(query), models)
    : {};
  const found: Found = {
    method: !tips.length ? 'none' : judge ? 'semantic' : 'lexical',
    notes: note ? [note] : [],
    results: [],
  };
  const ranked = rank(query, tips, new Date(), judge);
  const leading = firstCurrent(project, positionsFor(query, tips, ranked), MAX_POSITIONS, agent);
  const others = leading.length ? ranked.filter((each) => !leading.includes(each)) : ranked;
  found.results = firstCurrent(project, others, Math.max(top, MAX_TIED), agent);
  const best = found.results[0]?.score ?? 0;
  const clear = found.results.findIndex(({ score }) => Math.abs(score - best) > TIE * best);
  const tied = found.results.slice(0, Math.min(MAX_TIED, clear < 0 ? Infinity : clear));
  if (tied.length > 1 && models?.chat && models.answersQuickly) {
    const [{ rerank, RERANK_TIMEOUT_MS }, { metered }] = await Promise.all([
      import('../../recall/rerank'),
      import('../models/spend'),
    ]);
    const signal = AbortSignal.timeout(RERANK_TIMEOUT_MS);
    try {
      found.results.splice(
        0,
        tied.length,
        ...(await rerank(metered(project, await models.chat()), query.task, tied, signal)),
      );
    } catch (error) {
      if (!signal.aborted && !isExpected(error)) throw error;
      found.notes.push(
        `The first ranking stands. ${signal.aborted ? 'The model was too slow.' : (error as Error).message}`,
      );
    }
  }
  return { ...found, results: [...leading, ...found.results].slice(0, top) };
}

const MAX_POSITIONS = 3;
/** A position that scores less than this share of the best tip, on another topic, is not what the query is about. */
const ON_TOPIC = 0.5;

/** The current positions of the topics that the query is about. They go before any single tip. */
function positionsFor({ task }: Query, tips: Listed[], ranked: Ranked<Listed>[]): Ranked<Listed>[] {
  const [names, [best]] = [namedIn(task), ranked];
  const isOnTopic = ({ found, score }: Ranked<Listed>): boolean =>
    score >= ON_TOPIC * (best?.score ?? 0) || found.summary.subtask === best?.found.summary.subtask;
  return tips
    .filter(({ summary }) => isPosition(summary))
    .flatMap((found): Ranked<Listed> | [] => {
      const { subtask = '' } = found.tip;
      const entry = ranked.find((each) => each.found === found);
      if (!names(subtask)) return entry && isOnTopic(entry) ? entry : [];
      return entry ?? { found, score: best?.score ?? ON_TOPIC, reasons: [{ kind: 'subtask', subtask }] };
    })
    .sort((a, b) => b.score - a.score);
}

function firstCurrent(project: Project, ranked: Ranked<Listed>[], limit: number, agent?: string): Ranked<Listed>[] {
  const lost = outdatedCheck(project);
  const current: Ranked<Listed>[] = [];
  for (const each of ranked)
    if (
      current.length < limit &&
      !lost(each.found.summary.cites) &&
      inScope(each.found.tip, project.machine.platform, agent)
    )
      current.push(each);
  return current;
}

export interface Block extends Omit<Found, 'results'> {
  text: string;
  entries: Entry[];
  /** Its size, where that had to be counted or was asked for. */
  tokens?: number;
  /** Tips that apply and did not fit the budget. */
  left: Entry[];
  /** By id: why each of those tips applies. */
  why: Record<string, string>;
}

/** More tips than this stop being read, whatever the budget allows. */
const MAX_RELEVANT = 8;
const MAX_HABITS = 3;
/** Lower than for merging: leaving out a tip that adds little loses nothing for good. */
const NEAR_DUPLICATE = 0.7;

function withoutNearDuplicates(ranked: Ranked<Listed>[]): Ranked<Listed>[] {
  const profiles = ranked.map(({ found }) => profileOf(found.tip));
  const repeats = (a: (typeof profiles)[number], i: number): boolean =>
    profiles.slice(0, i).some((b) => wordLikeness(a, b) >= NEAR_DUPLICATE && relationOf(a, b) === 'same');
  return ranked.filter((_, i) => !repeats(profiles[i]!, i));
}

export async function composeBlock(
  project: Project,
  catalog: Catalog,
  query: Query,
  { budget = DEFAULT_BUDGET, counted, ...options }: RecallOptions & { budget?: number; counted?: boolean } = {},
): Promise<Block> {
  const now = new Date();
  const { results, ...how } = await searchTips(project, catalog, query, { ...options, top: 2 * MAX_RELEVANT });
  const standing = firstCurrent(
    project,
    habits(filterTips(catalog.tips, { ...options.filter, status: 'active' }), now),
    MAX_HABITS,
    options.agent,
  );
  const notes = results.filter(({ found }) => isPosition(found.summary));
  const distinct = withoutNearDuplicates(uniqueBy([...notes, ...standing, ...results], ({ found }) => found)).map(
    ({ found }) => found,
  );
  const tipsOf = (some: Ranked<Listed>[]): Tip[] =>
    some.filter(({ found }) => distinct.includes(found)).map(({ found }) => found.tip);
  const [always, relevant] = [tipsOf(standing), tipsOf(results).slice(0, MAX_RELEVANT)];

  const all = fillBlock(always, relevant, Infinity, () => 0, now);
  // No token is shorter than a byte, so a block with few enough bytes fits without being counted.
  const fits = !counted && Buffer.byteLength(renderBlock(all, now)) <= budget;
  const everything = (): string[] =>
    piecesOf(
      catalog.tips.map(({ tip }) => tip),
      now,
    );
  const counter = fits ? undefined : await cachedCounter(project, piecesOf([...always, ...relevant], now), everything);
  const entries = counter ? fillBlock(always, relevant, budget, counter, now) : all;
  const reasonsFor = (tip: Tip): string =>
    explain([...results, ...standing].flatMap(({ found, reasons }) => (found.tip === tip ? reasons : [])));
  return {
    ...how,
    text: renderBlock(entries, now),
    entries,
    tokens: counter && sizeOfBlock(entries, counter, now),
    left: all.filter(({ tip }) => !entries.some((entry) => entry.tip === tip)),
    why: Object.fromEntries(all.map(({ tip }) => [tip.id, reasonsFor(tip)])),
  };
}

/** The block for a choice that a person has made, with its exact size. */
export async function measureBlock(entries: Entry[]): Promise<{ text: string; tokens: number }> {
  const text = renderBlock(entries, new Date());
  return { text, tokens: (await tokenCounter())(text) };
}
