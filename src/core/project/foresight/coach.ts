// Trains the two predictors that need a model. It runs only when asked, and a hook only looks up what came of it.
import { randomLcg } from 'd3-random';
import { evolve } from '../../foresight/coaching/gepa';
import {
  describeTip,
  FIRST_PROMPT,
  judgeQuestion,
  reflectionQuestion,
  selectionQuestion,
  type PastMatch,
} from '../../foresight/coaching/questions';
import { chancesBy } from '../../foresight/forecast';
import { HORIZON, type Coaching, type Label, type Table } from '../../foresight/predictors/predictor';
import { lastCall, lookUp, rounded } from '../../foresight/predictors/tables';
import { runsOf } from '../../foresight/situations';
import { playedIn } from '../../foresight/trail';
import { averagePrecision, forecastFrom, split, trials } from '../../foresight/train';
import { askFor, type Question } from '../../models/structured';
import { commonestFirst, uniqueBy } from '../../text/collections';
import { count, oneLine } from '../../text/phrases';
import { Problem } from '../../text/problem';
import { redact } from '../../text/redact';
import type { Tip } from '../../tips/tip';
import { loadCatalog } from '../catalog';
import { deliverable, refreshHooks } from '../delivery/compile';
import { loadHistory } from '../history';
import type { Models } from '../models';
import type { Project } from '../project';
import { metered } from '../spend';
import { loadTrails } from '../trails';
import { latestOf, readCoaching, writeCoaching } from './forecasting';
import { replay, type ReplayOptions } from './replay';

/** Of the calls. The rest evolve the prompt. */
const JUDGE_SHARE = 0.5;
const MATCHES_PER_CALL = 6;
const CALLS_BEFORE = 4;
const COMMONEST_CALLS = 40;
const MAX_PROMPT = 2000;

type Ask = <T>(question: Question<T>) => Promise<T>;

/** Gives what came of it, in sentences. `calls` bounds the questions; a bad reply is asked for once more. */
export async function coach(
  project: Project,
  models: Models,
  calls: number,
  options: ReplayOptions = {},
): Promise<string> {
  if (!models.chat)
    throw new Problem('Training these two predictors needs a model, and none is set up. The other three need none.');
  const chat = metered(project, await models.chat());
  let asked = 0;
  const ask: Ask = (question) => {
    options.onProgress?.(asked++, calls);
    return askFor(chat, question, options.signal);
  };
  const labelled = await judgeMatches(project, ask, Math.floor(calls * JUDGE_SHARE), options.signal);
  const evolution = await evolvePrompt(project, ask, calls - asked);
  await refreshHooks(project);
  return `${chat.name} labelled ${count(labelled, 'match', 'matches')}. ${evolution} That took ${count(asked, 'call')} and ${count(chat.used, 'token')}.`;
}

async function judgeMatches(project: Project, ask: Ask, calls: number, signal?: AbortSignal): Promise<number> {
  const coaching = readCoaching(project);
  const keyOf = ({ session, tip }: Omit<Label, 'verdict'>): string => `${session} ${tip}`;
  const done = new Set(coaching.labels.map(keyOf));
  const found: { label: Omit<Label, 'verdict'>; match: PastMatch }[] = [];
  const onMatch: ReplayOptions['onMatch'] = ({ trail, tips }, fingerprint, at) => {
    const [tip, played] = [tips.find((each) => each.fingerprint === fingerprint) as Tip, playedIn(trail)];
    const label = { session: trail.session, at, tip: fingerprint, after: played[at]?.names ?? [] };
    const match = {
      tip,
      before: played.slice(Math.max(0, at + 1 - CALLS_BEFORE), at + 1),
      after: played.slice(at + 1, at + 1 + HORIZON),
    };
    if (!done.has(keyOf(label))) found.push({ label, match });
  };
  await replay(project, { signal, onMatch });
  const all = uniqueBy(found, ({ label }) => keyOf(label));
  // At even steps, so that the earlier sessions and the later ones both get labels.
  const step = Math.ceil(all.length / (calls * MATCHES_PER_CALL || 1));
  const chosen = calls ? all.filter((_, i) => i % step === 0) : [];
  for (let start = 0; start < chosen.length; start += MATCHES_PER_CALL) {
    const batch = chosen.slice(start, start + MATCHES_PER_CALL);
    const { verdicts } = await ask(judgeQuestion(batch.map(({ match }) => match)));
    for (const { match, verdict } of uniqueBy(verdicts, (each) => each.match)) {
      const label = batch[match - 1]?.label;
      if (label) coaching.labels.push({ ...label, verdict });
    }
    writeCoaching(project, coaching);
  }
  return coaching.labels.length - done.size;
}

async function evolvePrompt(project: Project, ask: Ask, calls: number): Promise<string> {
  const coaching: Coaching = readCoaching(project);
  const current = deliverable((await loadCatalog(project)).tips, new Date()).map(({ tip }) => tip);
  const runs = runsOf(current, latestOf(loadTrails(project, loadHistory(project))));
  const [seen, unseen] = split(runs);
  const weights = trials({ ...coaching, runs });
  if (calls < 1 || weights.every(({ lift }) => lift === undefined))
    return 'There are too few sessions or calls to evolve a prompt and test it.';
  const needed = new Set(seen.flatMap(({ needs }) => needs.map(({ tip }) => tip)));
  const tips = current.filter(({ fingerprint }) => needed.has(fingerprint));
  const names = commonestFirst(
    seen.flatMap((run) => [...new Set(run.calls.flat())]),
    String,
  )
    .slice(0, COMMONEST_CALLS)
    .map(([name]) => name);

  const select = async (prompt: string): Promise<Table> => {
    const rows = new Map<string, Table[string]>();
    for (const { call, tip, chance } of (await ask(selectionQuestion(prompt, names, tips))).choices) {
      const [name, fingerprint] = [names[call - 1], tips[tip - 1]?.fingerprint];
      if (name && fingerprint)
        rows.set(name, { ...rows.get(name), [fingerprint]: rounded(Math.min(1, Math.max(0, chance))) });
    }
    return Object.fromEntries(rows);
  };
  const { prompt, table } = await evolve({
    runs: seen,
    first: coaching.evolved?.prompt ?? FIRST_PROMPT,
    select,
    reflect: async (parent, faults) =>
      oneLine(redact((await ask(reflectionQuestion(parent, faults))).rule), MAX_PROMPT),
    describe: (fingerprint) => describeTip(tips.find((tip) => tip.fingerprint === fingerprint) as Tip),
    calls,
    random: randomLcg(runs.length),
  });

  const inUse = forecastFrom({ ...coaching, runs: seen }, weights, () => false);
  const ours = averagePrecision(unseen, (recent) => lookUp(table, lastCall(recent)));
  const theirs = averagePrecision(unseen, (recent) => chancesBy(inUse, recent));
  const wins = ours > theirs && trials({ ...coaching, runs, evolved: { prompt, table } }).at(-1)?.weight;
  if (wins) writeCoaching(project, { ...coaching, evolved: { prompt, table } });
  const figures = `${ours.toFixed(2)} against ${theirs.toFixed(2)} in average precision, on ${count(unseen.length, 'session')} that it never saw`;
  return `The evolved prompt was ${wins ? 'adopted' : 'not adopted'}: ${figures}.`;
}
