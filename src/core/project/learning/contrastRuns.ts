import { basename } from 'node:path';
import { contrast, type Contrast, type Difference } from '../../learning/contrast';
import { excerptOf } from '../../learning/model/episodes';
import { candidatesFrom } from '../../learning/model/grounding';
import { contrastQuestion } from '../../learning/model/questions';
import { ModelProblem } from '../../models/chat';
import { askFor } from '../../models/structured';
import { Problem } from '../../text/problem';
import { redact } from '../../text/redact';
import type { Tip } from '../../tips/tip';
import type { Session } from '../../transcripts/session';
import { nameOfInput, type Input } from '../../transcripts/source';
import { openSession } from '../sessions/analyzeSession';
import { learn, type LearnOptions } from './learn';
import type { Project } from '../project';
import { saveLessons } from './saveLessons';
import { metered } from '../models/spend';

export interface Comparison {
  comparison: string;
  outcome: Contrast['outcome'];
  differences: Difference[];
  tips: Tip[];
  saved: number;
  /** Why the model added nothing. */
  warning?: string;
}

type Options = Pick<LearnOptions, 'domain' | 'dryRun' | 'models' | 'signal'>;

/** Compares each run with the next. */
export async function contrastRuns(project: Project, inputs: Input[], options: Options): Promise<Comparison[]> {
  if (inputs.length < 2) throw new Problem('Contrast needs two or more transcripts.');
  const runs: { stem: string; session: Session }[] = [];
  for (const input of inputs)
    runs.push({
      stem: redact(basename(nameOfInput(input))).replace(/\.[^.]*$/, ''),
      session: await openSession(input),
    });
  // So that the evidence can be found again.
  await learn(project, inputs, { asked: true, onlyRead: true, dryRun: options.dryRun });
  const now = new Date().toISOString();
  const comparisons: Comparison[] = [];
  for (const [i, b] of runs.slice(1).entries()) {
    const a = runs[i] ?? b;
    const { outcome, differences, candidates } = contrast(a.session, b.session, now);
    let warning: string | undefined;
    if (options.models?.chat) {
      const [worse, better] = outcome === 'A_better' ? [b.session, a.session] : [a.session, b.session];
      try {
        const chat = metered(project, await options.models.chat());
        const [ofWorse = '', ofBetter = ''] = [worse, better].map(
          (session) => excerptOf(session, chat.room / 2, { parts: 1 }).parts[0],
        );
        candidates.push(
          ...candidatesFrom(await askFor(chat, contrastQuestion(ofWorse, ofBetter), options.signal), better, now),
        );
      } catch (error) {
        if (!(error instanceof ModelProblem)) throw error;
        warning = error.message;
      }
    }
    const source = {
      trajectory_id: `contrastive-${a.stem}-vs-${b.stem}`,
      outcome,
      description: `Contrast of ${a.stem} and ${b.stem}`,
    };
    const { created, strengthened, known } = await saveLessons(project, candidates, {
      ...options,
      asked: true,
      sourceOf: () => source,
    });
    comparisons.push({
      comparison: `${a.stem} vs ${b.stem}`,
      outcome,
      differences,
      tips: [...created, ...strengthened, ...known],
      saved: options.dryRun ? 0 : created.length,
      warning,
    });
  }
  return comparisons;
}
