// Recall with embeddings, where there are any, and the reason when it can't be had.
import { relevantByMeaning } from '../../recall/fusion';
import type { Judge } from '../../recall/rank';
import { relevantTo } from '../../recall/relevance';
import { count } from '../../text/phrases';
import { isExpected } from '../../text/problem';
import type { Listed } from '../store/catalog';
import type { Models } from '../models/models';
import type { Project } from '../project';
import { Vectors } from './vectors';

/** A tip or two that were just edited are embedded on the way. More would keep the user waiting. */
const EMBEDDED_ON_THE_WAY = 100;

/** Without a judge, words alone decide. */
export async function judgeByMeaning(
  project: Project,
  tips: Listed[],
  texts: string[],
  { embedder, embedsLocally }: Models,
): Promise<{ judge?: Judge; note?: string }> {
  if (!embedder || !tips.length || !texts.length) return {};
  const vectors = new Vectors(project, embedder);
  const fallBack = (reason: string): { note: string } => ({ note: `Searched by words alone. ${reason}` });
  // A search alone never sends a whole store to a provider.
  if (!vectors.size && (!embedsLocally || tips.length > EMBEDDED_ON_THE_WAY))
    return fallBack(`The tips have no vectors from ${embedder.id} yet; reindex to make them.`);
  try {
    const missing = vectors.missing(tips).length;
    if (missing <= EMBEDDED_ON_THE_WAY) await vectors.update(tips);
    const embedded = await embedder.embed(texts);
    const cosines = new Map(texts.map((text, i) => [text, vectors.cosines(embedded[i] ?? new Float32Array(), tips)]));
    if (cosines.get(texts[0] ?? '')?.every(Number.isNaN))
      return fallBack(`The stored vectors do not fit those that ${embedder.id} gives now; reindex to make them again.`);
    const judge: Judge = (text, index) => {
      const known = cosines.get(text);
      return known ? relevantByMeaning(text, index, known, embedder.calibration) : relevantTo(text, index);
    };
    return {
      judge,
      note:
        missing > EMBEDDED_ON_THE_WAY
          ? `${count(missing, 'tip')} with no vector yet were matched by words alone; reindex to make them.`
          : undefined,
    };
  } catch (error) {
    if (!isExpected(error)) throw error;
    return fallBack((error as Error).message);
  }
}
