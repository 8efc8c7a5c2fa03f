// Has a model word the threads that it has not seen. Whatever goes wrong here, the notes keep their plain words.
import { ModelProblem } from '../../models/chat';
import type { Thread, Topic } from '../../notes/topic';
import { hashOf } from '../../text/hash';
import type { LearnOptions } from '../learning/learn';
import type { Project } from '../project';
import type { Stored } from './stored';

/** One more sighting of the same position is no reason to ask again. */
function hashOfThread({ subject, periods }: Thread): string {
  return hashOf(subject, ...periods.flatMap(({ text, from, cause }) => [text, from, cause?.text ?? '']));
}

export function unworded({ topics, summaries }: Pick<Stored, 'topics' | 'summaries'>): Thread[] {
  return topics.flatMap(({ threads }) => threads).filter((thread) => !summaries[hashOfThread(thread)]);
}

/** Sets each period's `summary`. Gives the summaries to keep, and what went wrong. */
export async function applyWording(
  project: Project,
  topics: Topic[],
  known: Stored['summaries'],
  { models, model, signal }: Pick<LearnOptions, 'models' | 'model' | 'signal'>,
): Promise<{ summaries: Stored['summaries']; fault?: string }> {
  const all = { ...known };
  const pending = unworded({ topics, summaries: all });
  let fault: string | undefined;
  if (model && models?.chat && pending.length) {
    const [{ summarise }, { metered, CapReached }] = await Promise.all([
      import('../../notes/summaries'),
      import('../models/spend'),
    ]);
    for (const thread of pending) {
      try {
        all[hashOfThread(thread)] = await summarise(metered(project, await models.chat(), model.cap), thread, signal);
      } catch (error) {
        if (!(error instanceof ModelProblem)) throw error;
        if (!(error instanceof CapReached)) fault = `Some notes keep their plain words. ${error.message}`;
        if (!error.thisReplyOnly) break;
        // Asking again at every pass would only spend tokens.
        all[hashOfThread(thread)] = [];
      }
    }
  }
  const summaries: Stored['summaries'] = {};
  for (const thread of topics.flatMap(({ threads }) => threads)) {
    const sentences = all[hashOfThread(thread)];
    if (!sentences) continue;
    summaries[hashOfThread(thread)] = sentences;
    thread.periods.forEach((period, i) => (period.summary = sentences[i]));
  }
  return { summaries, fault };
}
