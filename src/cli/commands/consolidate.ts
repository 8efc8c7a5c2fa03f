import { applyConsolidation, previewConsolidation, undoConsolidation } from '../../core/project/curation/consolidate';
import { count } from '../../core/text/phrases';
import { Problem } from '../../core/text/problem';
import { confirm } from '../input';
import { printJson, warn, withProgress } from '../output';
import { here, loadTips, modelsFor } from '../store';

export async function run(options: {
  threshold: string;
  dryRun?: boolean;
  yes?: boolean;
  undo?: boolean;
  model?: boolean;
}): Promise<void> {
  const project = here();
  if (options.undo) return printJson({ restored: await undoConsolidation(project) });
  const threshold = Number(options.threshold);
  if (!(threshold > 0 && threshold <= 1))
    throw new Problem(`--threshold must be a number above 0, up to 1; found "${options.threshold}".`);
  await loadTips(project);
  const { clusters, warnings } = await withProgress(
    () => previewConsolidation(project, modelsFor(project, options), threshold),
    'Looking for duplicates',
  );
  warn(
    ...clusters.flatMap(({ canonical, contents }) => [
      ...contents.map((content) => `- ${content}`),
      `→ ${canonical.content} (${canonical.id})`,
      '',
    ]),
  );
  // A script is not asked, as with the original CLI. The merge can be undone.
  const agreed =
    !options.dryRun &&
    clusters.length > 0 &&
    (options.yes || (await confirm(`Make these ${count(clusters.length, 'merge')}?`)) !== false);
  const archived = agreed ? await applyConsolidation(project, clusters) : 0;
  printJson({
    merged: agreed ? clusters.length : 0,
    archived,
    warnings,
    clusters: clusters.map(({ canonical, merged_ids }) => ({ canonical, merged_ids })),
  });
  if (agreed) warn('To undo: tips consolidate --undo');
}
