// Runs the whole loop over the project's history in time order, and compares ways of delivering.
import { setImmediate as breathe } from 'node:timers/promises';
import type { Forecast } from '../../foresight/forecast';
import { PREDICTORS } from '../../foresight/predictors';
import { evolved, judged } from '../../foresight/predictors/coached';
import { MEMORY, type Coaching } from '../../foresight/predictors/predictor';
import { runsOf } from '../../foresight/situations';
import { playedIn, type Trail } from '../../foresight/trail';
import { forecastFrom, trials, type Trial } from '../../foresight/train';
import { tokenCounter } from '../../recall/tokens';
import { rootSessionId } from '../../transcripts/session';
import type { Tip } from '../../tips/tip';
import { loadCatalog } from '../catalog';
import { briefing, forError, forForecast, forPath, offer, type Offer, type Situation } from '../delivery/choose';
import { forTask } from '../delivery/chooseForTask';
import { compile, deliverable, inMemory } from '../delivery/compile';
import type { Playbook } from '../delivery/playbook';
import { loadHistory } from '../history';
import type { Project } from '../project';
import { readSettings } from '../settings';
import { summarise } from '../summarise';
import { loadTrails } from '../trails';
import { latestOf, readCoaching } from './forecasting';
import { lessonsByEvidence, stagesOfHistory, type Stage } from './pastStores';
import { Scorecard, type Figures } from './scorecard';

export interface Replay {
  sessions: number;
  calls: number;
  /** Mistakes whose tip had been learnt from an earlier session, and what was lost to them. */
  repeats: number;
  lostCalls: number;
  lostTokens: number;
  methods: (Figures & { name: string })[];
  /** The repeats that a briefing would have covered with as many tokens as the chosen predictors took. */
  briefingAtEqualTokens: number;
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

const CHOSEN = 'predictors, as chosen';
const CONNECTED = 'all together, as connected';
const BRIEFING_SIZES = [1, 2, 3, 4, 5];
/** Training again for each session would make the time grow with the square of the history. */
const RETRAIN_AT_GROWTH = 1.15;

function methodsFor(tips: Tip[], ended: Trail[], coaching: Coaching): Record<string, Method> {
  // The evolved prompt has seen the earlier sessions' future, so only its trial on the later ones is fair.
  const training = { labels: coaching.labels, runs: runsOf(tips, latestOf(ended)) };
  const forecastBy = (weights: Pick<Trial, 'name' | 'weight'>[]): Forecast =>
    forecastFrom(training, weights, () => false);
  const chosen = forecastBy(trials(training));
  const testable = PREDICTORS.filter((each) => each !== evolved && (each !== judged || coaching.labels.length));
  const alone = testable.map(({ name }) => [name, { forecast: forecastBy([{ name, weight: 1 }]) }] as const);
  return {
    'on the error only': { onErrors: true },
    'briefing alone': { atStart: (situation) => [() => briefing(situation)] },
    ...Object.fromEntries(alone),
    [CHOSEN]: { forecast: chosen },
    [CONNECTED]: {
      atStart: (situation, { task = '' }) => [() => briefing(situation), () => forTask(situation, task)],
      ...{ onErrors: true, onPaths: true, forecast: chosen },
    },
    ...Object.fromEntries(
      BRIEFING_SIZES.map((size): [string, Method] => [
        `#${size}`,
        {
          atStart: (situation) => [
            () => offer(situation, 'briefing', situation.playbook.part('briefing').slice(0, size)),
          ],
        },
      ]),
    ),
  };
}

/** By fingerprint: after which call each tip was given, -1 for before the first. */
function play(method: Method, playbook: Playbook, trail: Trail): { givenAt: Map<string, number>; tokens: number } {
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
  const calls = playedIn(trail);
  calls.forEach(({ move, failure }, at) => {
    const recent = (): string[][] => calls.slice(Math.max(0, at + 1 - MEMORY), at + 1).map(({ names }) => names);
    give(
      at,
      (method.onErrors && failure && forError(situation, move, failure.error)) ??
        (method.onPaths && forPath(situation, move)) ??
        (method.forecast && forForecast(situation, method.forecast, recent())),
    );
  });
  return result;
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
  const sizes = new Map<string, number>();
  const countTokens = (text: string): number => sizes.get(text) ?? sizes.set(text, count(text)).get(text) ?? 0;
  const summaries = new Map(written.map((tip) => [tip.fingerprint, summarise(tip)]));
  const budget = readSettings(project).sessionTokens;

  let trained = { lessons: '', sessions: 0, methods: {} as Record<string, Method> };
  let done = 0;
  for (const stage of stagesOfHistory(history, trails, written)) {
    const { trail, ended, tips } = stage;
    onProgress?.(done++, trails.length);
    await breathe();
    signal?.throwIfAborted();
    const lessons = tips.flatMap(({ fingerprint, evidence }) => (evidence.length ? fingerprint : [])).join();
    if (lessons !== trained.lessons || ended.length >= trained.sessions * RETRAIN_AT_GROWTH)
      trained = { lessons, sessions: ended.length, methods: methodsFor(tips, ended, coaching) };
    const sources = tips.map((tip) => ({
      tip,
      summary: summaries.get(tip.fingerprint) ?? summarise(tip),
      path: '',
      stamp: 0,
    }));
    const playbook = inMemory(compile(sources, countTokens, new Date(trail.start)), budget);
    card.startSession(trail, tips);
    for (const [name, method] of Object.entries(trained.methods)) {
      const { givenAt, tokens } = play(method, playbook, trail);
      card.add(name, givenAt, tokens);
      if (method.forecast && !method.atStart) for (const [tip, at] of givenAt) onMatch?.(stage, tip, at);
    }
  }

  const sessions = new Set(trails.map(({ session }) => rootSessionId(session))).size;
  const methods = card.figures(sessions);
  const briefings = [
    ...methods.filter(({ name }) => name.startsWith('#')),
    ...methods.filter(({ name }) => name === 'briefing alone'),
  ];
  return {
    sessions,
    calls: trails.reduce((sum, { calls }) => sum + calls.length, 0),
    ...card.totals,
    methods: methods.filter(({ name }) => !name.startsWith('#')),
    briefingAtEqualTokens: coveredWith(methods.find(({ name }) => name === CHOSEN)?.tokensPerSession ?? 0, briefings),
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
