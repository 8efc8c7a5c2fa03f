import { reindex } from '../../core/project/curation/reindex';
import { print, warn, withProgress } from '../output';
import { here, loadTips, modelsFor } from '../store';

export async function run(): Promise<void> {
  const project = here();
  const models = modelsFor(project);
  const total = await withProgress((onProgress) => reindex(project, models, { onProgress }));
  await loadTips(project);
  print(`Reindexed ${total} tip(s)`);
  if (!models.embedder)
    warn(
      'No embedding model is set up, so only their words were indexed. "tips model download" gets one that runs here.',
    );
}
