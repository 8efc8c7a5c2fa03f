import { Problem } from '../../core/text/problem';
import { inputFrom } from '../input';
import { learnFrom, summaryLines, tipLines, type LearnFlags } from '../learning';
import { print, printJson, shortPath } from '../output';
import { here, tipText } from '../store';

export async function run(file: string, options: LearnFlags & { json?: boolean }): Promise<void> {
  const project = here();
  const report = await learnFrom(project, [await inputFrom(file)], options);
  const [unreadable] = report.unreadable;
  if (unreadable) throw new Problem(`${shortPath(unreadable.name)}: ${unreadable.cause}.`);
  if (options.json) return printJson(report);
  print(
    `Outcome: ${report.outcome}`,
    `Extracted ${report.created.length} tip(s)`,
    ...report.created.map((tip) => tipText(tip)),
    ...summaryLines(project, report, tipLines({ ...report, created: [] })),
    options.dryRun && 'This was a dry run: nothing was saved.',
  );
}
