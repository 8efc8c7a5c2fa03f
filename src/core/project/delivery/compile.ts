// Makes the playbook from the tips.
import { phrasesOf } from '../../foresight/quotes';
import { symptomOf } from '../../foresight/triggers';
import { piecesOf } from '../../recall/block';
import { likelyToRecur } from '../../recall/briefing';
import type { TokenCounter } from '../../recall/tokens';
import { groupBy } from '../../text/collections';
import { pathsOf } from '../../tips/citations';
import { badgeOf } from '../../tips/effectiveness';
import { loadCatalog, type Listed } from '../catalog';
import type { Project } from '../project';
import { readSettings } from '../settings';
import { cachedCounter } from '../tokenCounts';
import { isFresh, stampNow, writePlaybook, type Card, type Parts } from './playbook';

/** More than a briefing has room for, since some may be outdated by then. */
const BRIEFING_CANDIDATES = 12;

export interface Compiled {
  parts: Omit<Parts, 'head'>;
  phrases: Buffer;
  cards: Card[];
}

/** Nobody asked for what a hook delivers, so a tip that has mostly failed is left out. */
export function deliverable(tips: Listed[], now: Date): Listed[] {
  return tips.filter(({ summary, tip }) => summary.status === 'active' && badgeOf(tip, now) !== 'unreliable');
}

export function compile(listed: Listed[], countTokens: TokenCounter, now: Date): Compiled {
  const tips = listed.map(({ tip }) => tip);
  const positions = new Map(tips.map((tip, position) => [tip, position]));
  const phrases = tips.map((tip) => Buffer.from(phrasesOf(tip)));
  const about = listed.flatMap(({ tip, summary }, card) => pathsOf(tip, summary.cites).map((path) => ({ path, card })));
  let end = 0;
  return {
    parts: {
      briefing: likelyToRecur(tips, now)
        .slice(0, BRIEFING_CANDIDATES)
        .map((tip) => positions.get(tip) ?? 0),
      symptoms: tips
        .flatMap((tip, card) => [symptomOf(tip) ?? []].flat().map((symptom) => ({ ...symptom, card })))
        .sort((a, b) => (tips[b.card]?.evidence.length ?? 0) - (tips[a.card]?.evidence.length ?? 0)),
      paths: [...groupBy(about, ({ path }) => path)].map(([path, some]) => [path, some.map(({ card }) => card)]),
      summaries: listed.map(({ summary: { terms, sessions, category, subtask, ownSubtask } }) => ({
        ...{ terms, sessions, category, subtask, ownSubtask },
      })),
      lines: phrases.map(({ length }) => (end += length) - length),
    },
    phrases: Buffer.concat(phrases),
    cards: listed.map(({ tip, path, files, summary }) => ({
      tip: { ...tip, evidence: [], source: { ...tip.source, description: '' } },
      path,
      stamp: files[0].stamp,
      cites: summary.cites,
      tokens: piecesOf([tip], now).map(countTokens),
    })),
  };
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
  const pieces = piecesOf(
    listed.map(({ tip }) => tip),
    now,
  );
  const { parts, phrases, cards } = compile(
    listed,
    await cachedCounter(project, listed.length ? pieces : [], () => []),
    now,
  );
  const { sessionTokens: budget, learnInBackground: learns } = readSettings(project);
  writePlaybook(project, { head: { folders, stamps, budget, learns }, ...parts }, phrases, cards);
}
