// The sentences in which both the editor and the terminal report on learning.
import type { SessionOutcome } from '../../learning/analysis/outcome';
import type { Failure } from '../../learning/observe';
import { count, listOf, oneLine } from '../../text/phrases';
import { sessionCount, type Tip } from '../../tips/tip';
import type { LearnReport } from './learnReport';

export function describeRead({ sessions, agents, calls, failedCalls, damagedLines }: LearnReport): string {
  if (!sessions) return 'No session was read.';
  const read = `Read ${count(sessions, 'session')} (${listOf(agents)})`;
  const damage = damagedLines ? ` Passed over ${count(damagedLines, 'line')} of broken JSON.` : '';
  return (
    (calls ? `${read}: ${count(calls, 'call')}, ${failedCalls || 'none'} failed.` : `${read}, with no tool calls.`) +
    damage
  );
}

/** Never a bare "0 tips": it says why there are none. */
export function describeLearnt({
  created,
  strengthened,
  known,
  skipped,
  failures,
  failedCalls,
  sessions,
  calls,
}: LearnReport): string {
  const held = created.filter(({ status }) => status === 'held').length;
  const parts = [
    created.length > 0 && `${count(created.length, 'new tip')}${held ? ` (${held} held for review)` : ''}`,
    strengthened.length > 0 && `more evidence for ${count(strengthened.length, 'tip')}`,
    known.length > 0 && `${count(known.length, 'tip')} already known`,
  ].filter((part) => part !== false);
  if (parts.length) return `${parts.join(', ').replace(/^m/, 'M')}.`;
  if (!sessions) return '';
  if (skipped[0]) return `Its lesson was left out: ${skipped[0].reason}.`;
  if (failures.length) return 'No failure showed a cause that will last, with a fix.';
  if (failedCalls) return "The failures were empty searches and slips with the agent's own tools, which teach nothing.";
  return calls
    ? 'Nothing went wrong, so there is no mistake to learn from.'
    : 'It states no lesson, and shows no command that failed.';
}

export function describeBlindAgents({ blindAgents }: LearnReport): string {
  return blindAgents.length
    ? `${listOf(blindAgents)} transcripts hold no command results, so only what the agent said and retried was learnt. A connected agent that records results gives more.`
    : '';
}

/** What the model did and cost, and what it left. */
export function describeModel({ model }: Pick<LearnReport, 'model'>): string {
  if (!model) return '';
  const { name, sessions, tokens, omitted, left, error, capped } = model;
  return [
    sessions > 0 && `${count(sessions, 'session')} went to ${name}, for ${count(tokens, 'token')}.`,
    omitted > 0 && `There was no room for ${count(omitted, 'episode')}.`,
    error,
    capped && "Today's cap on tokens has been reached.",
    left > 0 && `What the rules found is saved; the next run will give the model the ${count(left, 'session')} left.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function describeFailure({ command, error, isCode, count: times }: Failure): string {
  const cause = isCode && times > 1 ? 'its checks found faults' : oneLine(error, 110);
  return `${oneLine(command, 70)}${cause ? ` → ${cause}` : ''}`;
}

export const OUTCOME_NAMES: Record<SessionOutcome, string> = {
  clean_success: 'clean success',
  inefficient_success: 'inefficient success',
  recovery: 'recovery',
  failure: 'failure',
  unknown: 'outcome unknown',
};

export function describeEvidence({ evidence }: Tip): string {
  return evidence.length
    ? `seen ${count(evidence.length, 'time')} in ${count(sessionCount(evidence), 'session')}`
    : 'none';
}
