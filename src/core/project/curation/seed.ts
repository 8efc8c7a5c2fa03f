import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Problem } from '../../text/problem';
import { ARCHIVE, copyTipFile, listTipFiles, readTipFile } from '../../tips/files';
import { changeStore, type FileFault } from '../store/catalog';
import type { Project } from '../project';
import { real } from '../repository';

/** Copies tips into the store under their own file names, passing over any that it has, or had and dismissed. */
export async function seed(project: Project, folder: string): Promise<{ seeded: number; faults: FileFault[] }> {
  const paths = listTipFiles(real(folder));
  if (!paths.length)
    throw new Problem(`${folder}: ${existsSync(folder) ? 'there are no tip files in it' : 'no such folder'}.`);
  return changeStore(project, async ({ tips }) => {
    const ids = new Set(tips.map(({ summary }) => summary.id));
    const result = { seeded: 0, faults: [] as FileFault[] };
    for (const path of paths) {
      const { tip, faults } = await readTipFile(path);
      result.faults.push(...faults.map((fault) => ({ path, ...fault })));
      if (
        !tip ||
        ids.has(tip.id) ||
        ['', ARCHIVE].some((part) => existsSync(join(project.store, part, basename(path))))
      )
        continue;
      // They are new to this store, so they must not count as stale on arrival.
      const now = new Date().toISOString();
      await copyTipFile(path, project.store, { created: now, updated: now });
      ids.add(tip.id);
      result.seeded++;
    }
    return result;
  });
}
