import { writeSettings } from '../../core/project/settings';
import { describeCompaction } from '../../core/project/topics/describe';
import { compactNow } from '../compaction';
import { print, printJson, warn } from '../output';
import { here, wholeNumber } from '../store';

export async function run(options: { every?: string; json?: boolean; model?: boolean }): Promise<void> {
  const project = here();
  if (options.every !== undefined) writeSettings(project, { compactEvery: wholeNumber('--every', options.every) });
  const report = await compactNow(project, options);
  warn(...report.faults.map((fault) => `Error: ${fault}`));
  if (report.faults.length) process.exitCode = 1;
  if (options.json) printJson({ ...report, topics: report.topics.length });
  else
    print(
      describeCompaction(report),
      ...report.superseded.map(({ id, because }) => `  × ${id} is out of use: ${because}.`),
    );
}
