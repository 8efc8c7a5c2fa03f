// Trains the two predictors that need a model. It runs only when asked, and a hook only looks up what came of it.
import { randomLcg } from 'd3-random';
import { evolve } from '../../foresight/coaching/gepa';
import {
  describeMatch,
  describeTip,
  FIRST_PROMPT,
  judgeQuestion,
  MAX_PROMPT,
  reflectionQuestion,
  selectionQuestion,
  type PastMatch,
} from '../../foresight/coaching/questions';
import { chancesBy } from '../../foresight/forecast';
import { evolved } from '../../foresight/predictors/coached';
import { HORIZON, type Label, type Table } from '../../foresight/predictors/predictor';
import { lastCall, lookUp } from '../../foresight/predictors/tables';
import { runsOf } from '../../foresight/situations';
import { playedIn } from '../../foresight/trail';
import { averagePrecision, membersFrom, split, trials } from '../../foresight/train';
import { ModelProblem } from '../../models/chat';
import { askFor, type Question } from '../../models/structured';
import { commonestFirst, compareText } from '../../text/collections';
import { hashOf } from '../../text/hash';
import { count, oneLine } from '../../text/phrases';
import { Problem } from '../../text/problem';
import { redact } from '../../text/redact';
import type { Tip } from '../../tips/tip';
import { loadCatalog } from '../store/catalog';
import { deliverable, refreshHooks } from '../delivery/compile';
import { loadHistory } from '../sessions/history';
import type { Models } from '../models/models';
import type { Project } from '../project';
import { metered } from '../models/spend';
import { loadTrails } from '../sessions/trails';
import { latestOf, readCoaching, writeCoaching } from './forecasting';
import { replay, type ReplayOptions } from './replay';

/** Of the calls. The rest evolve the prompt. */
const JUDGE_SHARE = 0.5;
const MATCHES_PER_CALL = 6;
const CALLS_BEFORE = 4;
const COMMONEST_CALLS = 40;
/** What one tip takes of a model's room, with its share of the rule, the calls and the reply's schema. */
const TIP_ROOM = 800;

interface Teacher {
  /** Undefined where this one reply was of no use. */
  ask<T>(question: Question<T>): Promise<T | undefined>;
  room: number;
}

/** Gives what came of it, in sentences. `calls` bounds the questions; a bad reply is asked for once more. */
export async function coach(
  project: Project,
  models: Models,
  calls: number,
  { signal, onProgress }: Omit<ReplayOptions, 'onMatch'> = {},
): Promise<string> {
  if (!models.chat)
    throw new Problem('Training these two predictors needs a model, and none is set up. The other three need none.');
  const chat = metered(project, await models.chat());
  let asked = 0;
  const faults: ModelProblem[] = [];
  const teacher: Teacher = {
    room: chat.room,
    ask(question) {
      onProgress?.(asked, calls);
      asked++;
      return askFor(chat, question, signal).catch((error: unknown) => {
        if (!(error instanceof ModelProblem && error.thisReplyOnly)) throw error;
        faults.push(error);
        return undefined;
      });
    },
  };
  try {
    const labelled = await judgeMatches(project, teacher, Math.floor(calls * JUDGE_SHARE), signal);
    const evolution = await evolvePrompt(project, teacher, calls - asked);
    if (faults[0] && faults.length === asked) throw faults[0];
    const wasted = faults.length ? ` ${count(faults.length, 'reply', 'replies')} could not be used.` : '';
    return `${chat.name} labelled ${count(labelled, 'match', 'matches')}. ${evolution} That took ${count(asked, 'call')} and ${count(chat.used, 'token')}.${wasted}`;
  } finally {
    // The labels from before a fault are kept.
    await refreshHooks(project);
  }
}

async function judgeMatches(project: Project, teacher: Teacher, calls: number, signal?: AbortSignal): Promise<number> {
  const coaching = readCoaching(project);
  const keyOf = ({ session, tip }: Omit<Label, 'verdict'>): string => hashOf(`${session} ${tip}`);
  const done = new Set(coaching.labels.map(keyOf));
  const found = new Map<string, PastMatch & { label: Omit<Label, 'verdict'> }>();
  const onMatch: ReplayOptions['onMatch'] = ({ trail, tips }, fingerprint, at) => {
    const played = playedIn(trail);
    const label = { session: trail.session, at, tip: fingerprint, after: played[at]?.names ?? [] };
    const key = keyOf(label);
    if (done.has(key) || found.has(key)) return;
    found.set(key, {
      label,
      tip: tips.find((each) => each.fingerprint === fingerprint) as Tip,
      before: played.slice(Math.max(0, at + 1 - CALLS_BEFORE), at + 1),
      after: played.slice(at + 1, at + 1 + HORIZON),
    });
  };
  if (calls) await replay(project, { signal, onMatch });
  // In the order of their hashes, so that the earlier sessions and the later ones both get labels.
  const waiting = [...found].sort(([a], [b]) => compareText(a, b)).map(([, match]) => match);
  let labelled = 0;
  for (let call = 0; call < calls && waiting.length; call++) {
    let size = 0;
    const fitting = waiting
      .slice(0, MATCHES_PER_CALL)
      .filter((match) => (size += describeMatch(match).length) <= teacher.room);
    const batch = waiting.splice(0, fitting.length || 1);
    const verdicts = await teacher.ask(judgeQuestion(batch));
    const labels = batch.flatMap(({ label }, i) => {
      const verdict = verdicts?.[i + 1];
      return verdict ? { ...label, verdict } : [];
    });
    labelled += labels.length;
    coaching.labels.push(...labels);
    writeCoaching(project, coaching);
  }
  return labelled;
}

async function evolvePrompt(project: Project, teacher: Teacher, calls: number): Promise<string> {
  const coaching = readCoaching(project);
  const current = deliverable((await loadCatalog(project)).tips, new Date()).map(({ tip }) => tip);
  const runs = runsOf(current, latestOf(loadTrails(project, loadHistory(project))));
  const [seen, unseen] = split(runs);
  const weights = trials({ ...coaching, runs });
  if (calls < 1 || weights.every(({ lift }) => lift === undefined))
    return 'There are too few sessions or calls to evolve a prompt and test it.';
  const tipOf = (fingerprint: string): Tip => current.find((tip) => tip.fingerprint === fingerprint) as Tip;
  const tips = commonestFirst(
    seen.flatMap(({ needs }) => needs),
    ({ tip }) => tip,
  )
    .slice(0, teacher.room / TIP_ROOM)
    .map(([{ tip }]) => tipOf(tip));
  const names = commonestFirst(
    seen.flatMap((run) => [...new Set(run.calls.flat())]),
    String,
  )
    .slice(0, COMMONEST_CALLS)
    .map(([name]) => name);

  const select = async (prompt: string): Promise<Table> => {
    const reply = await teacher.ask(selectionQuestion(prompt, names, tips));
    const rows = new Map<string, Table[string]>();
    for (const [i, { fingerprint }] of tips.entries()) {
      const { calls: chosen = [], chance = 0 } = reply?.[i + 1] ?? {};
      for (const name of chosen.flatMap((call) => names[call - 1] ?? []))
        rows.set(name, { ...rows.get(name), [fingerprint]: Math.min(1, Math.max(0, chance / 100)) });
    }
    return Object.fromEntries(rows);
  };
  const { prompt, table } = await evolve({
    runs: seen.map((run) => ({ ...run, needs: run.needs.filter(({ tip }) => tips.includes(tipOf(tip))) })),
    first: coaching.evolved?.prompt ?? FIRST_PROMPT,
    select,
    reflect: async (parent, faults) =>
      oneLine(
        redact((await teacher.ask(reflectionQuestion(parent, faults, teacher.room)))?.rule ?? parent),
        MAX_PROMPT,
      ),
    describe: (fingerprint) => describeTip(tipOf(fingerprint)),
    calls,
    random: randomLcg(runs.length),
  });

  const inUse = membersFrom({ ...coaching, runs: seen }, weights);
  const ours = averagePrecision(unseen, (recent) => lookUp(table, lastCall(recent)));
  const theirs = averagePrecision(unseen, (recent) => chancesBy(inUse, recent));
  const taught = { ...coaching, evolved: { prompt, table } };
  const wins = ours > theirs && trials({ ...taught, runs }).some(({ name, weight }) => weight && name === evolved.name);
  if (wins) writeCoaching(project, taught);
  const figures = `${ours.toFixed(2)} against ${theirs.toFixed(2)} in average precision, on ${count(unseen.length, 'session')} that it never saw`;
  return `The evolved prompt was ${wins ? 'adopted' : 'not adopted'}: ${figures}.`;
}
