// The analysis of one session, in the original CLI's shape, with no model.
import { count, oneLine } from '../../text/phrases';
import { describeCall, isCall, type Call, type Session, type Step } from '../../transcripts/session';
import { changesFiles } from '../commands';
import { portable } from '../examples';
import { isNotable } from '../failures';
import { errorOf, failed, succeeded, type Moment } from '../moment';
import { chainsOf, momentsOfCalls, type Chain } from './chains';
import { addToTally, emptyTally, isWasted, outcomeOf, repeatOf, tokensOf, type SessionOutcome } from './outcome';
import { phasesOf, type Phase } from './phases';
import { classifyThought, type ThoughtType } from './thoughts';

type CausalRole = 'root_cause' | 'proximate_cause' | 'recovery_decision';

export interface Analysis {
  format: string;
  agent: string;
  session: string;
  task?: string;
  date?: string;
  /** The model that traced causes and named subtasks, if one did. */
  model?: string;
  outcome: SessionOutcome;
  totals: {
    steps: number;
    tool_calls: number;
    reported_errors: number;
    failed_calls: number;
    wasted_calls: number;
    wasted_tokens: number;
    input_tokens: number;
    output_tokens: number;
  };
  thought_classification: {
    step: number;
    type: ThoughtType;
    summary: string;
    quality: 'positive' | 'negative' | 'neutral';
  }[];
  decision_chain: { step: number; decision: string; consequence: string; causal_role: CausalRole }[];
  subtask_phases: {
    phase: string;
    steps: number[];
    outcome: 'success' | 'partial' | 'failure' | 'unknown';
    transferable_pattern: string;
  }[];
  failure_chains: {
    symptom_step: number;
    symptom: string;
    repeated_at: number[];
    /** Only a model tells it from the root cause. */
    proximate_cause_step?: number;
    proximate_cause?: string;
    root_cause_step: number;
    root_cause: string;
    recovery_step: number | null;
    recovery_method: string | null;
  }[];
  efficiency_issues: { steps: number[]; issue: string; better_approach: string }[];
  raw_steps: {
    index: number;
    type: string;
    content: string;
    lines: string[];
    line: number;
    outcome?: string;
    output?: string;
  }[];
}

export function analyze(session: Session): Analysis {
  const moments = momentsOfCalls(session);
  const tally = emptyTally();
  for (const moment of moments) addToTally(tally, moment);
  const chains = chainsOf(moments);
  const short = (text: string): string => oneLine(portable(text, session.cwd), 160);
  return {
    format: session.format,
    agent: session.agent,
    session: session.id,
    task: session.task,
    date: session.start,
    outcome: outcomeOf(tally),
    totals: {
      steps: session.steps.length,
      tool_calls: tally.calls,
      reported_errors: tally.reportedErrors,
      failed_calls: tally.failed,
      wasted_calls: tally.wastedCalls,
      wasted_tokens: tally.wastedTokens,
      input_tokens: session.tokens.input,
      output_tokens: session.tokens.output,
    },
    thought_classification: thoughtsOf(session.steps, short),
    decision_chain: chains.flatMap((chain) => decisionsOf(chain, short)).sort((a, b) => a.step - b.step),
    subtask_phases: phasesOf(session.steps.filter(isCall)).map((phase) => describePhase(phase, chains)),
    failure_chains: chains.map(({ failures: [first, ...again], cause, explanation, recovery, method }) => ({
      symptom_step: first.index,
      symptom: short(errorOf(first) || describeCall(first)),
      repeated_at: again.map(({ index }) => index),
      root_cause_step: cause.index,
      root_cause: explanation,
      recovery_step: recovery?.index ?? null,
      recovery_method: method ?? null,
    })),
    efficiency_issues: wasteIn(moments),
    raw_steps: session.steps.map((step) => rawStep(step, session.cwd)),
  };
}

function rawStep(step: Step, root: string | undefined): Analysis['raw_steps'][number] {
  const content = portable(isCall(step) ? describeCall(step) : step.text, root);
  const common = { index: step.index, content, lines: content.split('\n'), line: step.line };
  if (!isCall(step)) return { ...common, type: step.type };
  return {
    ...common,
    type: step.action,
    outcome: step.outcome.kind,
    output: succeeded(step) ? undefined : portable(step.output, root),
  };
}

/** A thought is judged by the call that it led to. */
function thoughtsOf(steps: Step[], short: (text: string) => string): Analysis['thought_classification'] {
  return steps.flatMap((step, position) => {
    if (isCall(step) || step.type === 'prompt' || step.type === 'heading') return [];
    const { type, sentence } = classifyThought(step.text);
    const next = steps.slice(position + 1, position + 3).find(isCall);
    const quality =
      next && isNotable(next) && type !== 'validation'
        ? 'negative'
        : next && succeeded(next) && /validation|correction/.test(type)
          ? 'positive'
          : 'neutral';
    return { step: step.index, type, summary: short(sentence), quality };
  });
}

function decisionsOf(
  { failures: [first], cause, recovery }: Chain,
  short: (text: string) => string,
): Analysis['decision_chain'] {
  const decision = (call: Call, causal_role: CausalRole, consequence: string): Analysis['decision_chain'][number] => ({
    step: call.index,
    decision: short(describeCall(call)),
    consequence,
    causal_role,
  });
  return [
    ...(cause === first ? [] : [decision(cause, 'root_cause', `Step ${first.index} failed`)]),
    decision(first, cause === first ? 'root_cause' : 'proximate_cause', short(errorOf(first)) || 'It failed'),
    ...(recovery ? [decision(recovery, 'recovery_decision', `It put step ${first.index} right`)] : []),
  ];
}

function describePhase({ name, calls }: Phase, chains: Chain[]): Analysis['subtask_phases'][number] {
  const [from = 0, to = 0] = [calls[0]?.index, calls.at(-1)?.index];
  const own = chains.filter(({ failures: [{ index }] }) => index >= from && index <= to);
  const outcome = calls.every((call) => call.outcome.kind === 'unknown')
    ? 'unknown'
    : !own.length
      ? 'success'
      : own.every(({ recovery }) => recovery)
        ? 'partial'
        : 'failure';
  const worked = calls.findLast((call) => call.command && succeeded(call) && !changesFiles(call));
  return {
    phase: name,
    steps: calls.map(({ index }) => index),
    outcome,
    transferable_pattern: worked && !/^(?:explore|change)/.test(name) ? oneLine(worked.command ?? '', 100) : '',
  };
}

function wasteIn(moments: Moment[]): Analysis['efficiency_issues'] {
  const wasted = moments.filter(isWasted);
  const kinds: [Moment[], string, string][] = [
    [
      wasted.filter(({ step }) => isNotable(step)),
      'failed or got refused',
      'Give the agent the tips for these commands before it starts',
    ],
    [
      wasted.filter(({ step }) => failed(step) && !isNotable(step)),
      "misused the agent's own tools",
      'Read a file just before editing it, and check a path before using it',
    ],
    [
      wasted.filter((moment) => !failed(moment.step) && repeatOf(moment)),
      'repeated a read or search with nothing changed',
      'Use the earlier result',
    ],
  ];
  return kinds
    .filter(([some]) => some.length)
    .map(([some, what, better_approach]) => ({
      steps: some.map(({ step }) => step.index),
      issue: `${count(some.length, 'call')} ${what}, costing about ${count(
        some.reduce((sum, { step }) => sum + tokensOf(step), 0),
        'token',
      )}`,
      better_approach,
    }));
}
