import { coach } from '../../core/project/foresight/coach';
import { print, withProgress } from '../output';
import { here, modelsFor, wholeNumber } from '../store';

export async function run(options: { calls: string }): Promise<void> {
  const [project, calls] = [here(), wholeNumber('--calls', options.calls)];
  print(await withProgress((onProgress) => coach(project, modelsFor(project), calls, { onProgress })));
}
