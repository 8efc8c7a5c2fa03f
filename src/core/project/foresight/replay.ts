// Runs the whole loop over the project's history in time order, and compares ways of delivering.
import { setImmediate as breathe } from 'node:timers/promises';
import { foresee, type Forecast } from '../../foresight/forecast';
import { PREDICTORS } from '../../foresight/predictors';
import { evolved, judged } from '../../foresight/predictors/coached';
import { recentAt, type Coaching } from '../../foresight/predictors/predictor';
import { runsOf } from '../../foresight/situations';
import { playedIn, type Trail } from '../../foresight/trail';
import { forecastFrom, membersFrom, trials, type Trial } from '../../foresight/train';
import { tokenCounter } from '../../recall/tokens';
import { rootSessionId } from '../../transcripts/session';
import { sessionCount, type Tip } from '../../tips/tip';
import { loadCatalog } from '../store/catalog';
import {
  briefing,
  cannotWait,
  forError,
  forForeseen,
  forPath,
  offer,
  type Offer,
  type Situation,
} from '../delivery/choose';
import { forTask } from '../delivery/chooseForTask';
import { compile, deliverable, inMemory, type Source } from '../delivery/compile';
import type { Playbook } from '../delivery/playbook';
import { loadHistory } from '../sessions/history';
import type { Project } from '../project';
import { readSettings } from '../settings';
import { summarise } from '../store/summarise';
import { loadTrails } from '../sessions/trails';
import { latestOf, readCoaching } from './forecasting';
import { lessonsByEvidence, stagesOfHistory, type Stage } from './pastStores';
import { Scorecard, type Figures } from './scorecard';
import { memoised, weaklyMemoised } from '../../text/memo';

export interface Replay {
  sessions: number;
  calls: number;
  /** Mistakes whose tip had been learnt from an earlier session, and what was lost to them. */
  repeats: number;
  lostCalls: number;
  lostTokens: number;
  /** Each with the repeats that a briefing alone would have covered with as many tokens. */
  methods: (Figures & { name: string; briefingAtEqualTokens: number })[];
  /** How each predictor does now, and its weight in the hooks. */
  trials: Trial[];
}

/** A way of delivering: what it gives before the first call, and after each one. */
interface Method {
  atStart?(situation: Situation, trail: Trail): (() => Offer | undefined)[];
  onErrors?: true;
  onPaths?: true;
  forecast?: Forecast;
}

const BRIEFING = 'briefing alone';
const BRIEFING_SIZES = [1, 2, 3, 4, 5];
/** Training again for each session would make the time grow with the square of the history. */
const RETRAIN_AT_GROWTH = 1.15;

const plainBriefing = (size: number): Method => ({
  atStart: (situation) => [() => offer(situation, 'briefing', situation.playbook.part('briefing').slice(0, size))],
});

function methodsFor(tips: Tip[], ended: Trail[], coaching: Coaching): Record<string, Method> {
  // The evolved prompt has seen the earlier sessions' future, so only its trial on the later ones is fair.
  const training = { labels: coaching.labels, runs: runsOf(tips, latestOf(ended)) };
  const testable = PREDICTORS.filter((each) => each !== evolved);
  const trained = membersFrom(
    training,
    testable.map(({ name }) => ({ name, weight: 1 })),
  );
  const members = trials(training).flatMap(({ name, weight }) =>
    trained.flatMap((member) => (weight && member.name === name ? { ...member, weight } : [])),
  );
  const chosen = forecastFrom(members, training.runs);
  const alone = testable
    .filter((predictor) => predictor !== judged || coaching.labels.length)
    .map(
      ({ name }) =>
        [name, { forecast: { ...chosen, members: trained.filter((member) => member.name === name) } }] as const,
    );
  return {
    'on the error only': { onErrors: true },
    [BRIEFING]: plainBriefing(Infinity),
    ...Object.fromEntries(alone),
    'predictors, as chosen': { forecast: chosen },
    'those, and a briefing of what they miss': {
      atStart: (situation) => [() => offer(situation, 'briefing', cannotWait(situation, chosen))],
      forecast: chosen,
    },
    'all together, as connected': {
      atStart: (situation, { task = '' }) => [() => briefing(situation, chosen), () => forTask(situation, task)],
      ...{ onErrors: true, onPaths: true, forecast: chosen },
    },
    ...Object.fromEntries(BRIEFING_SIZES.map((size) => [`#${size}`, plainBriefing(size)])),
  };
}

/** `foreseen` is by call. Gives, by fingerprint, after which call each tip was given, -1 for before the first. */
function play(
  method: Method,
  playbook: Playbook,
  trail: Trail,
  foreseen: string[][],
): { givenAt: Map<string, number>; tokens: number } {
  const situation: Situation = {
    playbook,
    given: new Set(),
    spent: 0,
    isCurrent: () => true,
    now: new Date(trail.start),
  };
  const result = { givenAt: new Map<string, number>(), tokens: 0 };
  const give = (at: number, offered: Offer | undefined): void => {
    for (const { tip } of offered?.entries ?? []) {
      situation.given.add(tip.fingerprint);
      result.givenAt.set(tip.fingerprint, at);
    }
    result.tokens += offered?.tokens ?? 0;
    if (offered?.occasion !== 'briefing') situation.spent += offered?.tokens ?? 0;
  };
  for (const choose of method.atStart?.(situation, trail) ?? []) give(-1, choose());
  if (!method.onErrors && !method.forecast) return result;
  playedIn(trail).forEach(({ move, failure }, at) => {
    give(
      at,
      (method.onErrors && failure && forError(situation, move, failure.error)) ??
        (method.onPaths && forPath(situation, move)) ??
        forForeseen(situation, foreseen[at] ?? []),
    );
  });
  return result;
}

/** From one session to the next, few tips change in more than their evidence. */
function sourcesOfTips(): (tip: Tip) => Source {
  const summaryOf = memoised(summarise, {
    keyOf: ({ fingerprint, content, steps }) => [fingerprint, content, ...steps].join(),
  });
  return weaklyMemoised((tip) => ({
    tip,
    summary: { ...summaryOf(tip), sessions: sessionCount(tip.evidence) },
    path: '',
    stamp: 0,
  }));
}

export interface ReplayOptions {
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
  /** Is told of each tip that a predictor gave, and after which call. */
  onMatch?: (stage: Stage, tip: string, at: number) => void;
}

export async function replay(project: Project, { signal, onProgress, onMatch }: ReplayOptions = {}): Promise<Replay> {
  const [history, coaching, count] = [loadHistory(project), readCoaching(project), await tokenCounter()];
  const trails = loadTrails(project, history);
  const current = deliverable((await loadCatalog(project)).tips, new Date()).map(({ tip }) => tip);
  const byRule = new Set([...lessonsByEvidence(history, []).values()].flat());
  const written = current.filter(({ fingerprint }) => !byRule.has(fingerprint));
  const card = new Scorecard(lessonsByEvidence(history, written));
  const countTokens = memoised(count);
  const sourceOf = sourcesOfTips();
  const budget = readSettings(project).sessionTokens;

  let trained = { lessons: '', sessions: 0, methods: {} as Record<string, Method> };
  let [done, phrases]: [number, Buffer] = [0, Buffer.alloc(0)];
  for (const stage of stagesOfHistory(history, trails, written)) {
    const { trail, ended, tips } = stage;
    onProgress?.(done++, trails.length);
    await breathe();
    signal?.throwIfAborted();
    const lessons = tips
      .flatMap(({ fingerprint, evidence }) => (evidence.length ? fingerprint : []))
      .sort()
      .join();
    if (lessons !== trained.lessons || ended.length >= trained.sessions * RETRAIN_AT_GROWTH)
      trained = { lessons, sessions: ended.length, methods: methodsFor(tips, ended, coaching) };
    const compiled = compile(tips.map(sourceOf), countTokens, new Date(trail.start));
    // The same bytes keep what `quoting` has found in them.
    if (!compiled.phrases.equals(phrases)) ({ phrases } = compiled);
    const playbook = inMemory({ ...compiled, phrases }, budget);
    card.startSession(trail, tips);
    const calls = playedIn(trail).map(({ names }) => names);
    const foreseenBy = memoised((forecast?: Forecast) =>
      forecast ? calls.map((_, at) => foresee(forecast, recentAt({ calls }, at))) : [],
    );
    for (const [name, method] of Object.entries(trained.methods)) {
      const { givenAt, tokens } = play(method, playbook, trail, foreseenBy(method.forecast));
      card.add(name, givenAt, tokens);
      if (method.forecast && !method.atStart) for (const [tip, at] of givenAt) onMatch?.(stage, tip, at);
    }
  }

  const sessions = new Set(trails.map(({ session }) => rootSessionId(session))).size;
  const methods = card.figures(sessions);
  const briefings = [
    ...methods.filter(({ name }) => name.startsWith('#')),
    ...methods.filter(({ name }) => name === BRIEFING),
  ];
  return {
    sessions,
    calls: trails.reduce((sum, { calls }) => sum + calls.length, 0),
    ...card.totals,
    methods: methods
      .filter(({ name }) => !name.startsWith('#'))
      .map((each) => ({ ...each, briefingAtEqualTokens: coveredWith(each.tokensPerSession, briefings) })),
    trials: trials({ ...coaching, runs: runsOf(current, latestOf(trails)) }),
  };
}

/** Between two sizes of briefing, as if some sessions had the one and the rest the other. */
function coveredWith(tokens: number, briefings: Figures[]): number {
  let below = { tokensPerSession: 0, covered: 0 };
  for (const above of briefings) {
    const span = above.tokensPerSession - below.tokensPerSession;
    if (above.tokensPerSession > tokens)
      return below.covered + ((above.covered - below.covered) * (tokens - below.tokensPerSession)) / span;
    below = above;
  }
  return below.covered;
}
