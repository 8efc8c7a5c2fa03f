import { join } from 'node:path';
import { ARCHIVE, listTipFiles, readTipFile } from '../../tips/files';
import type { Tip } from '../../tips/tip';
import type { Project } from '../project';

export interface Archived {
  tip: Tip;
  path: string;
}

/** Tips that were dismissed (`retired`), or merged into another (`superseded`). */
export async function readArchive(project: Project): Promise<Archived[]> {
  const archived: Archived[] = [];
  for (const path of [project.store, project.local, project.personal].flatMap((folder) =>
    listTipFiles(join(folder, ARCHIVE)),
  )) {
    const { tip } = await readTipFile(path);
    if (tip) archived.push({ tip, path });
  }
  return archived;
}
