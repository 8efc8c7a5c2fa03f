import { analyze, type Analysis } from '../../learning/analysis/analyze';
import { ModelProblem } from '../../models/chat';
import { causeOf, Problem } from '../../text/problem';
import { readSession } from '../../transcripts/read';
import type { Session } from '../../transcripts/session';
import { nameOfInput, type Input } from '../../transcripts/source';
import { stepsOn } from '../learning/digest';
import type { Models } from '../models/models';
import type { Project } from '../project';
import { sectionLines } from '../learning/section';

/** The whole session, or one Markdown section of it. An error names the file. */
export async function openSession(input: Input, section?: string): Promise<Session> {
  try {
    const session = await readSession(input);
    if (section === undefined) return session;
    return { ...session, steps: stepsOn(session.steps, await sectionLines(input, section)) };
  } catch (error) {
    throw new Problem(`${nameOfInput(input)}: ${causeOf(error)}`, { cause: error });
  }
}

export async function analyzeSession(
  input: Input,
  section?: string,
  using?: { project: Project; models: Models; signal?: AbortSignal },
): Promise<Analysis & { warning?: string }> {
  const session = await openSession(input, section);
  const analysis = analyze(session);
  if (!using?.models.chat) return analysis;
  const [{ deepen }, { metered }] = await Promise.all([
    import('../../learning/model/pipeline'),
    import('../models/spend'),
  ]);
  try {
    return await deepen(metered(using.project, await using.models.chat()), session, analysis, using.signal);
  } catch (error) {
    if (!(error instanceof ModelProblem)) throw error;
    return { ...analysis, warning: `This analysis is by rule alone. ${error.message}` };
  }
}
