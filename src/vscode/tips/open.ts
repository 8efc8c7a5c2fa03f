import type { Project } from '../../core/project/project';
import { openAt } from '../commands';
import type { Core } from '../worker/client';

export async function openTip(core: Core, project: Project, id: string): Promise<void> {
  await openAt((await core.call('tipDetails', project, id)).path);
}
