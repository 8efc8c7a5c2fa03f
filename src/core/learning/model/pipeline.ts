// A session, through a model: episodes, then attribution and subtasks, then tips.
import { ModelProblem, type Chat } from '../../models/chat';
import { askFor } from '../../models/structured';
import { oneLine, printable } from '../../text/phrases';
import { redact } from '../../text/redact';
import type { Session } from '../../transcripts/session';
import type { Analysis } from '../analysis/analyze';
import type { Candidate } from '../distil';
import { excerptOf } from './episodes';
import { candidatesFrom } from './grounding';
import { attributionQuestion, tipsQuestion, type Attribution } from './questions';

export interface PipelineOptions {
  /** Only the steps after this one are new. */
  after?: number;
  /** False skips attribution, which halves the requests. */
  analyze?: boolean;
  /** Lessons that the model need not write again. */
  known: string[];
  undated: string;
  signal?: AbortSignal;
  onNote?(note: string): void;
}

/** As in the original CLI: a few lines need no analysis before they are read. */
const ANALYSED_FROM = 500;

export async function learnByModel(
  chat: Chat,
  session: Session,
  options: PipelineOptions,
): Promise<{ candidates: Candidate[]; omitted: number }> {
  const { after, analyze = true, undated, signal } = options;
  const { parts, omitted } = excerptOf(session, chat.room, { after });
  const candidates: Candidate[] = [];
  for (const steps of parts) {
    const attribution = analyze && steps.length > ANALYSED_FROM ? await attribute(chat, steps, options) : undefined;
    const known = [...options.known, ...candidates.map(({ advice }) => advice.content)];
    candidates.push(
      ...candidatesFrom(await askFor(chat, tipsQuestion(steps, known, attribution), signal), session, undated),
    );
  }
  return { candidates, omitted };
}

/** Tips can be written without it, so a bad reply here is no reason to stop. */
async function attribute(chat: Chat, steps: string, options: PipelineOptions): Promise<Attribution | undefined> {
  try {
    const attribution = await askFor(chat, attributionQuestion(steps), options.signal);
    options.onNote?.(`The model's analysis: ${redact(JSON.stringify(attribution))}`);
    return attribution;
  } catch (error) {
    if (!(error instanceof ModelProblem && error.thisReplyOnly)) throw error;
    options.onNote?.(`The analysis was skipped. ${error.message}`);
    return undefined;
  }
}

/** The rules' analysis, with the model's causes and subtasks wherever they point at steps that exist. */
export async function deepen(
  chat: Chat,
  session: Session,
  analysis: Analysis,
  signal?: AbortSignal,
): Promise<Analysis> {
  const [steps] = excerptOf(session, chat.room, { parts: 1 }).parts;
  if (!steps) return analysis;
  const { failures, subtasks, outcome } = await askFor(chat, attributionQuestion(steps), signal);
  const known = new Set(session.steps.map(({ index }) => index));
  const said = (text: string): string => oneLine(redact(printable(text)), 300);
  const traced = failures.filter(({ immediate, proximate, root }) =>
    [immediate, proximate, root].every(({ step }) => known.has(step) && step <= immediate.step),
  );
  const fromModel = traced.map(({ immediate, proximate, root, recovery_step }) => {
    const ours = analysis.failure_chains.find(({ symptom_step }) => symptom_step === immediate.step);
    const recovery =
      recovery_step !== null && known.has(recovery_step) && recovery_step > immediate.step ? recovery_step : null;
    return {
      ...(ours ?? {
        symptom_step: immediate.step,
        symptom: said(immediate.what),
        repeated_at: [],
        recovery_step: recovery,
        recovery_method: null,
      }),
      proximate_cause_step: proximate.step,
      proximate_cause: said(proximate.what),
      root_cause_step: root.step,
      root_cause: said(root.what),
    };
  });
  const untouched = analysis.failure_chains.filter(
    ({ symptom_step }) => !traced.some(({ immediate }) => immediate.step === symptom_step),
  );
  return {
    ...analysis,
    model: chat.name,
    // Without results on record, nobody can know that it succeeded.
    outcome: analysis.outcome === 'unknown' && session.recordsResults ? outcome : analysis.outcome,
    failure_chains: [...untouched, ...fromModel].sort((a, b) => a.symptom_step - b.symptom_step),
    subtask_phases: analysis.subtask_phases.map((phase) => {
      const [first = 0] = phase.steps;
      const subtask = subtasks.find(({ first_step, last_step }) => first_step <= first && first <= last_step);
      return subtask?.name.trim() ? { ...phase, phase: `${said(subtask.name)}: ${phase.phase}` } : phase;
    }),
  };
}
