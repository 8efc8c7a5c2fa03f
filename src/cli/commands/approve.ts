import { approveTip } from '../../core/project/curation/curate';
import { print } from '../output';
import { here, tipText } from '../store';

export async function run(id: string): Promise<void> {
  print(tipText(await approveTip(here(), id)), 'Approved. It can now be delivered.');
}
