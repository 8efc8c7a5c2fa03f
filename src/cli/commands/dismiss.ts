import { dismissTip, restoreTip } from '../../core/project/curation/curate';
import { print } from '../output';
import { here } from '../store';

export async function run(given: string, options: { undo?: boolean }): Promise<void> {
  const { id } = await (options.undo ? restoreTip : dismissTip)(here(), given);
  print(
    options.undo
      ? `Restored ${id}.`
      : `Dismissed ${id}. It will not be learnt again. To undo: tips dismiss --undo ${id}`,
  );
}
