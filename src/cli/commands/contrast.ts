import { contrastRuns } from '../../core/project/learning/contrastRuns';
import { printJson, printLines, warn, withProgress } from '../output';
import { here, modelsFor, tipText } from '../store';

export async function run(
  files: string[],
  options: { domain?: string; dryRun?: boolean; json?: boolean; model?: boolean },
): Promise<void> {
  const project = here();
  const comparisons = await withProgress(
    () => contrastRuns(project, files, { ...options, models: modelsFor(project, options) }),
    'Contrasting',
  );
  for (const warning of new Set(comparisons.flatMap(({ warning }) => warning ?? []))) {
    warn(`Error: ${warning} What the rules found is kept.`);
    process.exitCode = 1;
  }
  if (options.json) return printJson(comparisons.map((comparison) => ({ ...comparison, warning: undefined })));
  printLines(
    comparisons.flatMap(({ comparison, outcome, differences, tips, saved }) => [
      `${comparison}: ${outcome}`,
      ...differences.flatMap(({ aspect, trajectory_a, trajectory_b, winner }) => [
        `  ${aspect}: ${winner} did better`,
        `    A: ${trajectory_a}`,
        `    B: ${trajectory_b}`,
      ]),
      ...(differences.length ? [] : ['  They share no subtask at which only one of them stumbled.']),
      ...tips.map((tip) => tipText(tip)),
      `Saved ${saved} tip(s)`,
    ]),
  );
}
