import { existsSync } from 'node:fs';
import { expandFolders } from '../../core/project/learning/discover';
import { learnFrom, summaryLines, warnOfModelFault, warnOfUnreadable, type LearnFlags } from '../learning';
import { printJson, warn } from '../output';
import { here } from '../store';

export async function run(paths: string[], options: LearnFlags): Promise<void> {
  const project = here();
  const report = await learnFrom(project, await expandFolders(paths), options);
  warnOfUnreadable(report);
  warn(...summaryLines(project, report));
  warnOfModelFault(report);
  printJson({ files: report.files, tips: report.created.length, dryRun: options.dryRun ?? false });
  // A stray file among transcripts is only a warning. A name that is wrong, or nothing to read at all, is an error.
  if (!report.files || !paths.every((path) => existsSync(path))) process.exitCode = 1;
}
