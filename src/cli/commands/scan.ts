import { allowAgentFolders, describeFound } from '../../core/project/learning/discover';
import { scan } from '../../core/project/learning/scan';
import { settleConsent, summaryLines, warnOfModelFault, warnOfUnreadable } from '../learning';
import { print, printJson, withProgress } from '../output';
import { here, modelsFor } from '../store';

export async function run(options: {
  yes?: boolean;
  forget?: boolean;
  dryRun?: boolean;
  json?: boolean;
}): Promise<void> {
  const project = here();
  if (options.forget) {
    allowAgentFolders(project, false);
    return print("The agents' own folders will not be read for this project. The tips learnt so far stay.");
  }
  await settleConsent(project, options.yes);
  const report = await withProgress((onProgress) =>
    scan(project, modelsFor(project), { onProgress, dryRun: options.dryRun }),
  );
  warnOfUnreadable(report);
  warnOfModelFault(report);
  if (options.json) return printJson({ ...report, unread: report.unread.length });
  const nothing = !report.sessions && !report.unread.length;
  print(
    ...(report.sessions ? summaryLines(project, report) : []),
    report.unread.length > 0 && `${describeFound(report.unread)} To learn from them, run: tips scan --yes`,
    nothing &&
      "No session of this project was found, in the workspace or in any agent's folder. To learn from a file elsewhere, run: tips import FILE",
  );
}
