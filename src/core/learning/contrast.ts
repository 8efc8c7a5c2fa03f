// What one run did right that the other didn't.
import { groupBy, uniqueBy } from '../text/collections';
import { signatureOf } from '../text/errors';
import { hashOf } from '../text/hash';
import { code, count } from '../text/phrases';
import { textOf } from '../text/shell';
import { isCall, type Session } from '../transcripts/session';
import { momentsOfCalls } from './analysis/chains';
import { addToTally, emptyTally, outcomeOf, type SessionOutcome } from './analysis/outcome';
import { subtaskOf } from './analysis/phases';
import { isCheck, isInlineScript, isProbe, purposeOf, workIn } from './commands';
import { redacted, type Candidate } from './distil';
import { exampleOf, matchOf, portable, quote } from './examples';
import { causeOfFailure, culpritOf, isNotable } from './failures';
import { errorOf, succeeded, type Attempt } from './moment';
import { evidenceFor } from './observe';

export interface Difference {
  aspect: string;
  trajectory_a: string;
  trajectory_b: string;
  winner: 'A' | 'B';
  insight: string;
}

export interface Contrast {
  outcome: 'A_better' | 'B_better' | 'mixed' | 'equivalent';
  differences: Difference[];
  candidates: Candidate[];
}

interface Run {
  session: Session;
  attempts: Attempt[];
}

function runOf(session: Session): Run {
  const attempts = session.steps.filter(isCall).flatMap((call) => {
    const stages = succeeded(call) ? workIn(call) : isNotable(call) ? [culpritOf(call) ?? []].flat() : [];
    return stages.filter((stage) => !isProbe(stage) && !isInlineScript(stage)).map((stage) => ({ call, stage }));
  });
  return { session, attempts };
}

const aimOf = ({ stage }: Attempt): string =>
  subtaskOf(stage) === 'run a program' ? `run ${stage.program}` : subtaskOf(stage);

const RANK: Record<SessionOutcome, number> = {
  failure: 0,
  recovery: 1,
  inefficient_success: 2,
  clean_success: 3,
  unknown: NaN,
};

function standingOf(session: Session): number {
  const tally = emptyTally();
  for (const moment of momentsOfCalls(session)) addToTally(tally, moment);
  return RANK[outcomeOf(tally)];
}

/** Lines the runs up by subtask, and looks at each one where only one of them stumbled. */
export function contrast(a: Session, b: Session, undated: string): Contrast {
  const runs = { A: runOf(a), B: runOf(b) };
  const [inA, inB] = [groupBy(runs.A.attempts, aimOf), groupBy(runs.B.attempts, aimOf)];
  const result: Contrast = { outcome: 'equivalent', differences: [], candidates: [] };
  for (const [aspect, ofA] of inA) {
    const [[firstA], [firstB]] = [ofA, inB.get(aspect) ?? []];
    if (!firstA || !firstB || succeeded(firstA.call) === succeeded(firstB.call)) continue;
    const winner = succeeded(firstA.call) ? 'A' : 'B';
    const [good, bad] = winner === 'A' ? [firstA, firstB] : [firstB, firstA];
    const candidate = lessonFrom(aspect, good, runs[winner], bad, runs[winner === 'A' ? 'B' : 'A'], undated);
    if (candidate) result.candidates.push(candidate);
    const insight =
      candidate?.advice.content ?? 'The commands were the same, so the difference lies in the code or in chance.';
    result.differences.push({
      aspect,
      trajectory_a: account(ofA, a),
      trajectory_b: account(inB.get(aspect) ?? [], b),
      winner,
      insight,
    });
  }
  const winners = new Set(result.differences.map(({ winner }) => winner));
  const lead = standingOf(a) - standingOf(b);
  if (winners.size === 2) result.outcome = 'mixed';
  else if (winners.size || lead)
    result.outcome = (winners.size ? winners.has('A') : lead > 0) ? 'A_better' : 'B_better';
  return result;
}

function account(attempts: Attempt[], { cwd }: Session): string {
  const failures = attempts.filter(({ call }) => !succeeded(call));
  const [{ stage, call }] = attempts as [Attempt];
  if (succeeded(call)) return `${code(exampleOf(stage, cwd))} worked at once`;
  return `${code(exampleOf(stage, cwd))} failed with ${quote(portable(errorOf(call), cwd))}; ${count(failures.length, 'failure')}, ${attempts.at(-1) === failures.at(-1) ? 'never put right' : 'then it worked'}`;
}

function lessonFrom(
  subtask: string,
  good: Attempt,
  better: Run,
  bad: Attempt,
  worse: Run,
  undated: string,
): Candidate | undefined {
  const before = ({ attempts }: Run, attempt: Attempt): Attempt[] => attempts.slice(0, attempts.indexOf(attempt));
  const tried = new Set(before(worse, bad).map(({ stage }) => stage.name));
  const skipped = uniqueBy(before(better, good), ({ stage }) => stage.name)
    .filter(
      ({ stage, call }) =>
        succeeded(call) &&
        !tried.has(stage.name) &&
        stage.program !== 'git' &&
        (!isCheck(stage) || purposeOf(stage) === 'build'),
    )
    .slice(-2);
  const [worked, failed] = [exampleOf(good.stage, better.session.cwd), exampleOf(bad.stage, worse.session.cwd)];
  const differs = worked !== failed && textOf(good.stage) !== textOf(bad.stage) && causeOfFailure(bad.call) === 'other';
  if (!differs && (!skipped.length || good.stage.name !== bad.stage.name)) return undefined;

  const error = portable(errorOf(bad.call), worse.session.cwd);
  const first = skipped.map(({ stage }) => code(exampleOf(stage, better.session.cwd)));
  const content = differs
    ? `Use ${code(worked)} here: ${code(failed)} failed with ${quote(error)}.`
    : `Run ${first.join(' and ')} before ${code(worked)}. A run that skipped ${first.length > 1 ? 'them' : 'it'} failed with ${quote(error)}.`;
  const advice = redacted({
    category: 'strategy',
    domain: good.stage.program,
    subtask,
    content,
    trigger: `Running ${code(bad.stage.name)}`,
    steps: [...(differs ? [] : first), code(worked)].map((command) => `Run ${command}`),
    negative_example: differs ? code(failed) : `${code(failed)} straight away`,
    tags: [good.stage.program],
    match: matchOf(bad.stage.name, { error: signatureOf(error) }),
  });
  const evidence = [
    evidenceFor(bad.call, worse.session, bad.call.time ?? undated),
    evidenceFor(good.call, better.session, good.call.time ?? undated),
  ];
  return { fingerprint: hashOf('contrast', bad.stage.name, ...advice.steps), advice, evidence, freelyWorded: true };
}
