// Learning with a model. It comes after the rules, whose tips are saved whatever happens here.
import { appendToLedger, readLedger } from '../../evidence/ledger';
import { outcomeOf } from '../../learning/analysis/outcome';
import { excerptOf } from '../../learning/model/episodes';
import { candidatesFrom } from '../../learning/model/grounding';
import { learnByModel } from '../../learning/model/pipeline';
import { tipsQuestion } from '../../learning/model/questions';
import { asOnePrompt, AMPLE_ROOM, ModelProblem } from '../../models/chat';
import { parseReply, requestFor } from '../../models/structured';
import { isExpected, Problem } from '../../text/problem';
import { readSession } from '../../transcripts/read';
import type { Session } from '../../transcripts/session';
import type { Input } from '../../transcripts/source';
import { openSession } from '../sessions/analyzeSession';
import { loadCatalog } from '../store/catalog';
import { stepsOn } from './digest';
import type { LearnOptions } from './learn';
import type { Models } from '../models/models';
import { ledgerPath, type Project } from '../project';
import type { ReadInput } from './readInputs';
import { addSaved, nothingSaved, saveLessons, type Saved } from './saveLessons';
import { CapReached, metered } from '../models/spend';

export interface ModelOptions {
  /** False skips the analysis that comes before the tips. */
  analyze?: boolean;
  /** Reads a session even if the model has read it before. */
  again?: boolean;
  /** Set for the background: the most tokens that it may use in a day. */
  cap?: number;
  onNote?: (note: string) => void;
}

export interface ModelReport {
  name: string;
  tokens: number;
  sessions: number;
  /** Sessions that it has not read, and that the next run will try. */
  left: number;
  /** Failures and corrections that no request had room for. */
  omitted: number;
  error?: string;
  capped?: boolean;
}

const MAX_KNOWN = 12;

async function knownFrom(project: Project, session: Session): Promise<string[]> {
  const { tips } = await loadCatalog(project);
  const cited = tips.filter(
    (listed) => listed.summary.sessions && listed.tip.evidence.some((evidence) => evidence.session === session.id),
  );
  return cited.slice(0, MAX_KNOWN).map(({ tip }) => tip.content);
}

/** One bad reply costs only its session. Any other fault of the provider ends the run. */
export async function learnWithModel(
  project: Project,
  inputs: ReadInput[],
  open: NonNullable<Models['chat']>,
  options: LearnOptions,
): Promise<{ saved: Saved; report: ModelReport }> {
  const { again, cap, analyze, onNote } = options.model ?? {};
  const { modelled } = readLedger(ledgerPath(project));
  const pending = inputs.filter(
    ({ transcript }) => again || modelled.get(transcript.header.id)?.stamp !== transcript.stamp,
  );
  const report: ModelReport = { name: 'The model', tokens: 0, sessions: 0, left: pending.length, omitted: 0 };
  const saved = nothingSaved();
  try {
    const chat = metered(project, await open(), cap);
    report.name = chat.name;
    for (const [done, { input, name, transcript }] of pending.entries()) {
      options.onProgress?.(done, pending.length, name);
      const { header, stamp, tally, modified } = transcript;
      try {
        const whole = await readSession(input, options.signal);
        const session = options.lines ? { ...whole, steps: stepsOn(whole.steps, await options.lines(input)) } : whole;
        const before = again ? 0 : (modelled.get(header.id)?.step ?? 0);
        const how = {
          after: before > whole.steps.length ? 0 : before,
          analyze,
          known: await knownFrom(project, session),
          undated: modified,
          signal: options.signal,
          onNote,
        };
        const { candidates, omitted } = await learnByModel(chat, session, how);
        const source = {
          trajectory_id: `${(header.start ?? modified).slice(0, 10)}-${header.id}`,
          outcome: outcomeOf(tally),
          description: `Learnt by ${chat.name} (${header.agent})`,
        };
        addSaved(saved, await saveLessons(project, candidates, { ...options, sourceOf: () => source }));
        const event = { type: 'modelled' as const, session: header.id, stamp, step: whole.steps.length };
        if (!options.dryRun && !options.lines) appendToLedger(ledgerPath(project), [event], new Date());
        modelled.set(header.id, event);
        Object.assign(report, {
          sessions: report.sessions + 1,
          left: report.left - 1,
          omitted: report.omitted + omitted,
        });
      } catch (error) {
        if (!(error instanceof ModelProblem ? error.thisReplyOnly : isExpected(error) && !options.signal?.aborted))
          throw error;
        report.error = (error as Error).message;
      } finally {
        report.tokens = chat.used;
      }
    }
  } catch (error) {
    if (!(error instanceof ModelProblem)) throw error;
    if (error instanceof CapReached) report.capped = true;
    else report.error = error.message;
  }
  return { saved, report };
}

/** For people with no model of their own: a prompt to paste into any chat. */
export async function extractionPrompt(project: Project, input: Input, section?: string): Promise<string> {
  const session = await openSession(input, section);
  const [steps] = excerptOf(session, AMPLE_ROOM, { parts: 1 }).parts;
  if (!steps) throw new Problem('Nothing in it could teach a lesson, so there is nothing to ask.');
  return asOnePrompt(requestFor(tipsQuestion(steps, await knownFrom(project, session))));
}

/** The reply to that prompt gets the same checks as any model's. */
export async function learnFromReply(
  project: Project,
  input: Input,
  reply: string,
  options: Pick<LearnOptions, 'dryRun' | 'domain' | 'models'>,
): Promise<Saved> {
  const session = await openSession(input);
  const now = new Date().toISOString();
  const candidates = candidatesFrom(parseReply(reply, tipsQuestion('', []).shape), session, now);
  const source = {
    trajectory_id: `${(session.start ?? now).slice(0, 10)}-${session.id}`,
    outcome: 'unknown',
    description: `Learnt from a pasted reply (${session.agent})`,
  };
  return saveLessons(project, candidates, { ...options, asked: true, sourceOf: () => source });
}
