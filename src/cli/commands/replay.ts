import { describeReplay } from '../../core/project/foresight/describeReplay';
import { replay } from '../../core/project/foresight/replay';
import { print, printJson, withProgress } from '../output';
import { here } from '../store';

export async function run(options: { json?: boolean }): Promise<void> {
  const result = await withProgress((onProgress) => replay(here(), { onProgress }));
  if (options.json) printJson(result);
  else print(describeReplay(result));
}
