import { join } from 'node:path';
import { report } from '../../core/project/insights/report';
import { ensurePrivateFolder, writeAtomically } from '../../core/system/files';
import { print, shortPath } from '../output';
import { here } from '../store';

export async function run(file: string | undefined): Promise<void> {
  const project = here();
  const page = await report(project);
  if (file === '-') return print(page);
  // Outside the checkout by default, so that it is not committed by accident.
  if (!file) ensurePrivateFolder(project.state);
  const path = file ?? join(project.state, 'report.html');
  writeAtomically(path, page);
  print(shortPath(path));
}
