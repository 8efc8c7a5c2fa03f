// Makes the playbook from the tips.
import { existsSync } from 'node:fs';
import { chancesFrom } from '../../evidence/thompson';
import { phrasesOf } from '../../foresight/quotes';
import { matchOfTip, symptomOf } from '../../foresight/triggers';
import { piecesOf } from '../../recall/block';
import { likelyToRecur } from '../../recall/briefing';
import type { TokenCounter } from '../../recall/tokens';
import { groupBy, uniqueBy } from '../../text/collections';
import { pathsOf } from '../../tips/citations';
import { badgeOf } from '../../tips/effectiveness';
import { loadCatalog, type Listed } from '../store/catalog';
import { readOutcomes, unitsIn } from '../effect/outcomeLog';
import { foresightOf, type Foresight } from '../foresight/forecasting';
import type { Project } from '../project';
import { readSettings } from '../settings';
import { cachedCounter } from '../recall/tokenCounts';
import { isFresh, playbookPath, stampNow, writePlaybook, type Card, type Parts, type Playbook } from './playbook';
import { weaklyMemoised, memoised } from '../../text/memo';

/** More than a briefing has room for, since some may be outdated by then. */
const BRIEFING_CANDIDATES = 12;
/** Enough for the confidence that ranking goes by. */
const KEPT_EVIDENCE = 6;

export interface Compiled {
  parts: Omit<Parts, 'head' | keyof Foresight>;
  phrases: Buffer;
  /** A replay compiles for each session, and needs few of the cards. */
  card: (position: number) => Card;
}

/** Nobody asked for what a hook delivers, so a tip that has mostly failed is left out. */
export function deliverable(tips: Listed[], now: Date): Listed[] {
  return tips.filter(({ summary, tip }) => summary.status === 'active' && badgeOf(tip, now) !== 'unreliable');
}

export type Source = Pick<Listed, 'tip' | 'summary' | 'path'> & { stamp: number };

/** Most of a replay's tips are the same from one session to the next. */
const prepare = weaklyMemoised(
  ({ tip, summary: { cites, terms, sessions, category, subtask, ownSubtask } }: Source) => ({
    phrases: Buffer.from(phrasesOf(tip)),
    paths: pathsOf(tip, cites),
    symptom: symptomOf(tip),
    summary: { terms, sessions, category, subtask, ownSubtask },
  }),
);

export function compile(listed: Source[], countTokens: TokenCounter, now: Date): Compiled {
  const tips = listed.map(({ tip }) => tip);
  const positions = new Map(tips.map((tip, position) => [tip, position]));
  const ready = listed.map(prepare);
  const phrases = ready.map((each) => each.phrases);
  const about = ready.flatMap(({ paths }, card) => paths.map((path) => ({ path, card })));
  let end = 0;
  return {
    parts: {
      briefing: likelyToRecur(tips, now)
        .slice(0, BRIEFING_CANDIDATES)
        .map((tip) => positions.get(tip) ?? 0),
      symptoms: ready
        .flatMap(({ symptom }, card) => (symptom ? { ...symptom, card } : []))
        .sort((a, b) => (tips[b.card]?.evidence.length ?? 0) - (tips[a.card]?.evidence.length ?? 0)),
      paths: [...groupBy(about, ({ path }) => path)].map(([path, some]) => [path, some.map(({ card }) => card)]),
      foreseeable: Object.fromEntries(
        tips.flatMap(({ fingerprint, evidence }, card) => (evidence.length ? [[fingerprint, card]] : [])),
      ),
      guards: tips.flatMap((tip, card) => {
        const match = tip.guard && matchOfTip(tip);
        return match ? { match, card } : [];
      }),
      summaries: ready.map(({ summary }) => summary),
      lines: phrases.map(({ length }) => (end += length) - length),
    },
    phrases: Buffer.concat(phrases),
    card(position) {
      const { tip, path, stamp, summary } = listed[position] as Source;
      return {
        tip: { ...tip, evidence: uniqueBy(tip.evidence, ({ session }) => session).slice(-KEPT_EVIDENCE) },
        path,
        stamp,
        cites: summary.cites,
        tokens: piecesOf([tip], now).map(countTokens),
      };
    },
  };
}

/** For a replay, which brings its own forecasts. */
export function inMemory({ parts, phrases, card }: Compiled, budget: number): Playbook {
  const all = { ...parts, head: { budget } } as Parts;
  return {
    part: (name) => all[name],
    phrases: () => phrases,
    card: memoised(card),
  };
}

/** A critical tip and a guard are never withheld. */
function enrol(project: Project, cards: Card[]): void {
  const units = groupBy(unitsIn(readOutcomes(project)), ({ tip }) => tip);
  const untried = chancesFrom([]);
  for (const card of cards.filter(({ tip }) => tip.priority !== 'critical' && !tip.guard)) {
    const own = units.get(card.tip.fingerprint);
    card.chances = own ? chancesFrom(own) : untried;
  }
}

/** After a change that no stamp shows, such as training. */
export async function refreshHooks(project: Project): Promise<void> {
  if (existsSync(playbookPath(project))) await rebuildPlaybook(project);
}

export async function refreshPlaybook(project: Project): Promise<void> {
  if (!isFresh(project, 'full')) await rebuildPlaybook(project);
}

export async function rebuildPlaybook(project: Project): Promise<void> {
  const now = new Date();
  const folders = [project.store, project.local, project.personal];
  // Taken first: a change while the tips are read must leave the playbook stale.
  const stamps = { quick: stampNow('quick', project.state, folders), full: stampNow('full', project.state, folders) };
  const listed = deliverable((await loadCatalog(project)).tips, now);
  const tips = listed.map(({ tip }) => tip);
  const countTokens = await cachedCounter(project, tips.length ? piecesOf(tips, now) : [], () => []);
  const sources = listed.map(({ tip, summary, path, files }) => ({ tip, summary, path, stamp: files[0].stamp }));
  const { parts, phrases, card } = compile(sources, countTokens, now);
  const cards = sources.map((_, position) => card(position));
  const { sessionTokens: budget, learnInBackground: learns, experiments } = readSettings(project);
  if (experiments) enrol(project, cards);
  const head = { folders, stamps, budget, learns, tips: tips.length };
  writePlaybook(project, { head, ...parts, ...foresightOf(project, tips) }, phrases, cards);
}
