import { join } from 'node:path';
import { reindex } from '../../core/project/curation/reindex';
import { seed } from '../../core/project/curation/seed';
import { describeError, isExpected } from '../../core/text/problem';
import { print, warn } from '../output';
import { here, modelsFor, warnOfFaults } from '../store';

export async function run(options: { baseDir?: string; skipEmbeddings?: boolean }): Promise<void> {
  const project = here();
  const { seeded, faults } = await seed(project, options.baseDir ?? join(__dirname, '../media/starter-tips'));
  warnOfFaults({ faults });
  print(`Seeded ${seeded} base tip(s)`);
  const models = modelsFor(project);
  if (!seeded || options.skipEmbeddings || !models.embedder) return;
  await reindex(project, models).catch((error: unknown) => {
    if (!isExpected(error)) throw error;
    warn(`Warning: They have no vectors yet. ${describeError(error)}`);
  });
}
