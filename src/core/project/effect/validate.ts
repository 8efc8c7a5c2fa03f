// Checks each tip against the transcripts that it came from. It reads them, and runs nothing.
import { existsSync } from 'node:fs';
import * as z from 'zod/mini';
import { mistakeTest } from '../../foresight/aftermath';
import { describeTip } from '../../foresight/coaching/questions';
import { indexPast, type Hit } from '../../foresight/situations';
import { describePastCall, playedIn, type Played } from '../../foresight/trail';
import { adviceMatches, fires, forbids, matchOfTip, namesCall } from '../../foresight/triggers';
import { evidenceFor } from '../../learning/observe';
import { ModelProblem, type Chat } from '../../models/chat';
import { askFor } from '../../models/structured';
import { groupBy } from '../../text/collections';
import { count, oneLine } from '../../text/phrases';
import { isExpected } from '../../text/problem';
import { redact } from '../../text/redact';
import type { Evidence, Tip } from '../../tips/tip';
import { readSession } from '../../transcripts/read';
import { findTip, loadCatalog } from '../store/catalog';
import { loadHistory, type History } from '../sessions/history';
import type { Models } from '../models/models';
import type { Project } from '../project';
import { metered } from '../models/spend';
import { loadTrails } from '../sessions/trails';

export interface Check {
  name: 'evidence' | 'trigger' | 'fix' | 'prevention';
  result: 'pass' | 'fail' | 'unknown';
  detail: string;
}

export interface Validation {
  id: string;
  content: string;
  /** None for a tip with no evidence. */
  checks: Check[];
}

type Sighted = 'same' | 'changed' | 'gone';

/** A fix is looked for this many calls after the failure. */
const FIX_WITHIN = 20;
const CALLS_SHOWN = 6;
const MAX_REASON = 200;

export async function validate(
  project: Project,
  ids: string[],
  models: Models,
  { signal, onProgress }: { signal?: AbortSignal; onProgress?: (done: number, total: number) => void } = {},
): Promise<Validation[]> {
  const catalog = await loadCatalog(project);
  const tips = (ids.length ? ids.map((id) => findTip(catalog, id)) : catalog.tips).map(({ tip }) => tip);
  const history = loadHistory(project);
  const past = indexPast(loadTrails(project, history));
  const sighted = await findEvidence(
    history,
    tips.flatMap(({ evidence }) => evidence),
    signal,
  );
  let chat = models.chat && metered(project, await models.chat());
  const results: Validation[] = [];
  for (const [done, tip] of tips.entries()) {
    onProgress?.(done, tips.length);
    const failures = past.evidenceOf(tip).filter(({ call }) => call.failure);
    const checks = tip.evidence.length
      ? [checkEvidence(tip, sighted), checkTrigger(tip, failures), checkFix(tip, failures)]
      : [];
    const latest = failures.at(-1);
    try {
      if (chat && latest) checks.push(await checkPrevention(chat, tip, latest, signal));
    } catch (error) {
      if (!(error instanceof ModelProblem)) throw error;
      checks.push({ name: 'prevention', result: 'unknown', detail: error.message });
      if (!error.thisReplyOnly) chat = undefined;
    }
    results.push({ id: tip.id, content: tip.content, checks });
  }
  return results;
}

/** Only transcripts that this machine has read are opened: a tip can name no path. */
async function findEvidence(history: History, all: Evidence[], signal?: AbortSignal): Promise<Map<Evidence, Sighted>> {
  const paths = groupBy(
    [
      ...Object.entries(history.transcripts).map(([path, { header }]) => [header.id, path]),
      ...Object.entries(history.excerpted),
    ],
    ([session]) => session,
  );
  const sighted = new Map<Evidence, Sighted>(all.map((evidence) => [evidence, 'gone']));
  for (const [id, cited] of groupBy(all, ({ session }) => session)) {
    for (const [, path = ''] of paths.get(id)?.filter(([, each = '']) => existsSync(each)) ?? []) {
      const session = await readSession(path, signal).catch((error: unknown) =>
        isExpected(error) && !signal?.aborted ? undefined : Promise.reject(error as Error),
      );
      // A log that each run overwrites holds another session by now.
      if (session?.id !== id) continue;
      const excerpts = new Map(
        session.steps.map((step) => evidenceFor(step, session, '')).map((each) => [each.id, each.excerpt]),
      );
      for (const evidence of cited.filter((each) => sighted.get(each) !== 'same'))
        sighted.set(evidence, excerpts.get(evidence.id) === evidence.excerpt ? 'same' : 'changed');
    }
  }
  return sighted;
}

function checkEvidence({ evidence }: Tip, sighted: Map<Evidence, Sighted>): Check {
  const where = (state: Sighted): number => evidence.filter((each) => sighted.get(each) === state).length;
  const parts = [
    where('same') && `${where('same')} of ${evidence.length} still there and unchanged`,
    where('changed') && `${where('changed')} no longer as its transcript has it`,
    where('gone') && `${where('gone')} in transcripts that are not on this machine`,
  ];
  return {
    name: 'evidence',
    result: where('changed') ? 'fail' : where('same') ? 'pass' : 'unknown',
    detail: parts.filter(Boolean).join(', '),
  };
}

function fixAfter(tip: Tip, { trail, at }: Hit): Played[] {
  const advice = adviceMatches(tip);
  return playedIn(trail)
    .slice(at + 1, at + 1 + FIX_WITHIN)
    .filter(({ move }) => advice.some((match) => fires(match, move)));
}

function checkTrigger(tip: Tip, failures: Hit[]): Check {
  const match = matchOfTip(tip);
  const verdict = (result: Check['result'], detail: string): Check => ({ name: 'trigger', result, detail });
  if (!match || !failures.length)
    return verdict('unknown', match ? 'no failed call of it is on record' : 'it has none that a machine can check');
  // The trigger alone, without the evidence that vouches for these calls.
  const recognises = mistakeTest({ ...tip, evidence: tip.evidence.map((each) => ({ ...each, id: '' })) });
  const fired = failures.filter(({ call }) =>
    match.error ? recognises(call) : namesCall(match) && fires(match, call.move),
  ).length;
  if (!fired) return verdict('fail', 'it does not fire on the failure that it came from');
  // A trigger that waits for an error, or only asks for a step first, is meant to meet the call that then works.
  const fixes = failures.flatMap((hit) => fixAfter(tip, hit).find(({ result }) => result === 'succeeded') ?? []);
  const onFix =
    forbids(tip) && !match.error && 2 * fixes.filter(({ move }) => fires(match, move)).length > fixes.length;
  return onFix
    ? verdict('fail', 'it fires on the fix too')
    : verdict('pass', `it fires on ${fired} of ${count(failures.length, 'failure')}, and not on the fix`);
}

function checkFix(tip: Tip, failures: Hit[]): Check {
  const tried = failures
    .map((hit) => fixAfter(tip, hit))
    .filter((calls) => calls.some(({ result }) => result !== 'unknown'));
  const worked = tried.filter((calls) =>
    calls.some(({ result, failure }) => result === 'succeeded' || failure?.mistake === false),
  ).length;
  if (tried.length)
    return {
      name: 'fix',
      result: worked ? 'pass' : 'fail',
      detail: `it worked ${worked} of the ${count(tried.length, 'time')} that it was tried`,
    };
  return {
    name: 'fix',
    result: 'unknown',
    detail: adviceMatches(tip).length ? 'its command was not seen to run after the failure' : 'it names no command',
  };
}

async function checkPrevention(chat: Chat, tip: Tip, { trail, at }: Hit, signal?: AbortSignal): Promise<Check> {
  const question = {
    instructions:
      'Had a coding agent known and followed this tip, would the last of these calls not have failed? Give a reason of one sentence.',
    material: [
      `TIP: ${describeTip(tip)}`,
      ...trail.calls.slice(Math.max(0, at + 1 - CALLS_SHOWN), at + 1).map(describePastCall),
    ].join('\n'),
    shape: z.object({ prevented: z.boolean(), reason: z.string().check(z.meta({ maxLength: MAX_REASON })) }),
  };
  const { prevented, reason } = await askFor(chat, question, signal);
  return {
    name: 'prevention',
    result: prevented ? 'pass' : 'fail',
    detail: `${chat.name} says: ${oneLine(redact(reason), MAX_REASON)}`,
  };
}

export function describeValidations(results: Validation[]): string {
  const checked = results.filter(({ checks }) => checks.length);
  const failed = checked.filter(({ checks }) => checks.some(({ result }) => result === 'fail')).length;
  const rest = results.length - checked.length;
  return `${count(checked.length, 'tip')} checked, ${failed || 'none'} with a fault.${rest ? ` ${count(rest, 'tip has', 'tips have')} no evidence to check.` : ''}`;
}
