import { shareTip } from '../../core/project/curation/curate';
import { print, shortPath } from '../output';
import { here } from '../store';

export async function run(id: string): Promise<void> {
  print(`Shared. Commit ${shortPath(await shareTip(here(), id))} to give it to your team.`);
}
