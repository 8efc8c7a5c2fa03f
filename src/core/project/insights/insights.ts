// What the project's own history says: the figures of the insights page.
import { basename } from 'node:path';
import { readDeliveries } from '../../evidence/deliveries';
import { failureKey } from '../../foresight/fingerprints';
import { playedIn, type Played, type Trail } from '../../foresight/trail';
import { portable } from '../../learning/examples';
import { commonestFirst, compareText, groupBy } from '../../text/collections';
import { oneLine } from '../../text/phrases';
import { sessionCount, type Tip } from '../../tips/tip';
import { loadCatalog } from '../store/catalog';
import { experimentOf, type Experiment } from '../effect/experiment';
import { findingsOf, healthOf, type Finding } from '../curation/health';
import { loadHistory } from '../sessions/history';
import { NO_MODELS } from '../models/models';
import type { Project } from '../project';
import { loadTrails } from '../sessions/trails';

export interface Period {
  /** The day on which it starts. */
  start: string;
  calls: number;
  /** Mistakes made for the first time, and those that an earlier session had made. */
  firsts: number;
  repeats: number;
  lostTokens: number;
  injectedTokens: number;
}

export interface Costly {
  what: string;
  /** Its commonest error, and how many of the times had another. */
  error: string;
  otherErrors: number;
  tip?: string;
  times: number;
  sessions: number;
  lostCalls: number;
  lostTokens: number;
  /** The transcript in which it was last made, if that is still known. */
  latest: { date: string; path?: string };
}

export interface Insights {
  name: string;
  sessions: number;
  interval: 'day' | 'week';
  periods: Period[];
  /** Of the repeats. */
  lostCalls: number;
  costliest: Costly[];
  experiment: Experiment;
  attention: [title: string, findings: Finding[]][];
  tips: Tip[];
}

const DAY_MS = 86_400_000;
/** A shorter history is shown by the day. */
const WEEKS_FROM_MS = 28 * DAY_MS;
const LISTED = 10;

function startOf(time: string, interval: Insights['interval']): string {
  const date = new Date(time);
  // Weeks start on Monday.
  return new Date(date.getTime() - (interval === 'week' ? (date.getUTCDay() + 6) % 7 : 0) * DAY_MS)
    .toISOString()
    .slice(0, 10);
}

interface Mistake {
  /** The id of its tip, or else what tells it from other failures. */
  kind: string;
  tip?: Tip;
  trail: Trail;
  call: Played;
}

function mistakesIn(trails: Trail[], tips: Tip[]): Mistake[] {
  const byEvidence = new Map(tips.flatMap((tip) => tip.evidence.map(({ id }) => [id, tip])));
  return trails.flatMap((trail) =>
    playedIn(trail).flatMap((call) => {
      const tip = call.failure && byEvidence.get(call.evidence ?? '');
      const kind = tip?.id ?? (call.failure?.mistake ? failureKey(call.names, call.failure.error) : undefined);
      return kind ? { kind, tip, trail, call } : [];
    }),
  );
}

export async function insightsOf(project: Project): Promise<Insights> {
  const history = loadHistory(project);
  const trails = loadTrails(project, history);
  const tips = (await loadCatalog(project)).tips.map(({ tip }) => tip);
  const kinds = [...groupBy(mistakesIn(trails, tips), ({ kind }) => kind).values()] as [Mistake, ...Mistake[]][];
  const sessionsOf = (some: Mistake[]): number => sessionCount(some.map(({ trail }) => trail));
  const repeats = new Set(kinds.flatMap(([first, ...rest]) => rest.filter((each) => sessionsOf([first, each]) > 1)));
  const lost = (some: Mistake[], field: 'lostCalls' | 'lostTokens'): number =>
    some.reduce((sum, { call }) => sum + (call.failure?.[field] ?? 0), 0);

  const span = Date.parse(trails.at(-1)?.start ?? '') - Date.parse(trails[0]?.start ?? '');
  const interval = span > WEEKS_FROM_MS ? 'week' : 'day';
  const periods = new Map<string, Period>();
  const periodAt = (time: string): Period => {
    const start = startOf(time, interval);
    return (
      periods.get(start) ??
      (periods
        .set(start, { start, calls: 0, firsts: 0, repeats: 0, lostTokens: 0, injectedTokens: 0 })
        .get(start) as Period)
    );
  };
  for (const { start, calls } of trails) periodAt(start).calls += calls.length;
  for (const { at, tokens } of readDeliveries(project.state)) periodAt(at).injectedTokens += tokens;
  for (const mistake of kinds.flat()) {
    const period = periodAt(mistake.trail.start);
    period[repeats.has(mistake) ? 'repeats' : 'firsts']++;
    if (repeats.has(mistake)) period.lostTokens += lost([mistake], 'lostTokens');
  }

  const paths = new Map(Object.entries(history.transcripts).map(([path, { header }]) => [header.id, path]));
  const costliest = kinds
    .filter((some) => sessionsOf(some) > 1)
    .map((some): Costly => {
      const { call, trail, tip } = some.at(-1) as Mistake;
      const [commonest = []] = commonestFirst(some, (each) => each.call.failure?.error ?? '');
      const typical = commonest.at(-1) as Mistake;
      const error = oneLine(portable(typical.call.failure?.error ?? '', typical.trail.root), 120);
      // In `cd src && grep …`, the error may name a program that the call is not named after.
      const culprit = typical.call.move.stages.find(({ program }) => error.startsWith(`${program}: `))?.program;
      const { names } = typical.call;
      return {
        what: culprit ? (names.find((name) => name.split(' ')[0] === culprit) ?? culprit) : names.join(', '),
        error,
        otherErrors: some.length - commonest.length,
        tip: tip?.id,
        times: some.length,
        sessions: sessionsOf(some),
        lostCalls: lost(some, 'lostCalls'),
        lostTokens: lost(some, 'lostTokens'),
        latest: { date: call.time.slice(0, 10), path: paths.get(trail.session) },
      };
    })
    .sort((a, b) => b.lostCalls - a.lostCalls || b.lostTokens - a.lostTokens);

  return {
    name: basename(project.checkout.main),
    sessions: sessionCount(trails),
    interval,
    periods: [...periods.values()].sort((a, b) => compareText(a.start, b.start)),
    lostCalls: lost([...repeats], 'lostCalls'),
    costliest: costliest.slice(0, LISTED),
    experiment: experimentOf(project),
    attention: findingsOf({ ...(await healthOf(project, NO_MODELS)), proven: [], stale: [] }),
    tips,
  };
}
