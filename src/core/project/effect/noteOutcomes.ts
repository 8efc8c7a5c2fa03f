import { ModelProblem } from '../../models/chat';
import type { History } from '../sessions/history';
import type { LearnOptions } from '../learning/learn';
import type { Project } from '../project';
import { updateOutcomes } from './outcomes';

/** The judge waits for a session to be over, since it is asked only once. */
const OVER_AFTER_MS = 10 * 60 * 1000;

/** After learning: by rule, and then by the model, if this run may use one. */
export async function noteOutcomes(
  project: Project,
  history: History,
  { models, model, signal }: LearnOptions,
): Promise<void> {
  await updateOutcomes(project, history);
  if (!model || !models?.chat) return;
  const [{ judgeOutcomes }, { metered }] = await Promise.all([import('./judge'), import('../models/spend')]);
  try {
    const quietSince = new Date(Date.now() - OVER_AFTER_MS).toISOString();
    await judgeOutcomes(project, history, metered(project, await models.chat(), model.cap), quietSince, signal);
  } catch (error) {
    // Learning with the same model has reported it.
    if (!(error instanceof ModelProblem)) throw error;
  }
}
