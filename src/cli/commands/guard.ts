import { changeGuard } from '../../agents/guards';
import { print } from '../output';
import { here } from '../store';

export async function run(id: string, options: { off?: boolean }): Promise<void> {
  print(await changeGuard(here(), id, !options.off));
}
