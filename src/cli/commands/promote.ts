import { demoteTip, previewPromotion, promoteTip } from '../../core/project/teams/personal';
import { agrees } from '../input';
import { print, shortPath, warn } from '../output';
import { here, tipText } from '../store';

export async function run(id: string, options: { yes?: boolean; undo?: boolean }): Promise<void> {
  const project = here();
  if (options.undo) return print(`It now serves this project only: ${shortPath(await demoteTip(project, id))}`);
  const { tip, caution } = await previewPromotion(project, id);
  warn(tipText(tip), ...(caution ? [caution] : []));
  const agreed = options.yes || (await agrees('Give this tip to agents in all of your projects?'));
  if (agreed) print(`It now serves all of your projects: ${shortPath(await promoteTip(project, id))}`);
}
