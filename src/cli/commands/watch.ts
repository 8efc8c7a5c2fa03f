import { describeModel } from '../../core/project/learning/describe';
import { describeFound } from '../../core/project/learning/discover';
import { TranscriptWatcher } from '../../core/project/learning/watch';
import { describeError } from '../../core/text/problem';
import { settleConsent, summaryLines, tipLines, warnOfUnreadable } from '../learning';
import { print, warn } from '../output';
import { here, modelsFor } from '../store';

export async function run(options: { yes?: boolean }): Promise<void> {
  const project = here();
  await settleConsent(project, options.yes);
  let [first, told] = [true, false];
  const onError = (error: unknown): void => warn(`Error: ${describeError(error)}`);
  const watcher = new TranscriptWatcher(project, () => modelsFor(project), {
    onError,
    onUnasked(found) {
      if (!told) warn(`${describeFound(found)} To learn from them too, run: tips watch --yes`);
      told = true;
    },
    onLearnt(report) {
      warnOfUnreadable(report);
      if (first) print(...summaryLines(project, report), 'Watching for more. Press Ctrl+C to stop.');
      else if (tipLines(report).length) print(...tipLines(report));
      if (report.model) warn(describeModel(report));
      first = false;
    },
  });
  await new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
  await watcher.close();
}
