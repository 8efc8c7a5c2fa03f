import { loadCatalog } from '../store/catalog';
import type { Models } from '../models/models';
import type { Project } from '../project';
import { forgetSnapshot } from '../store/snapshot';
import { Vectors } from '../recall/vectors';

type Progress = Parameters<Vectors['update']>[1];

/** Reads every tip file afresh and, with an embedding model, gives each tip a vector. Gives the number of tips. */
export async function reindex(project: Project, { embedder }: Models, progress?: Progress): Promise<number> {
  forgetSnapshot(project);
  const { tips } = await loadCatalog(project);
  if (embedder) {
    const vectors = new Vectors(project, embedder);
    const [sample] = vectors.size ? await embedder.embed(['sample'], progress?.signal) : [];
    // A server can swap its model and keep the name. Vectors of another length show that it has.
    vectors.keepOnly(sample && vectors.cosines(sample, tips).every(Number.isNaN) ? [] : tips);
    await vectors.update(tips, progress);
  }
  return tips.length;
}
