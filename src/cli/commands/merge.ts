import { thisRuntime } from '../../agents/connect/launcher';
import { installMergeDriver, removeMergeDriver } from '../../agents/connect/mergeDriver';
import { changeLines } from '../../core/project/teams/describe';
import { mergeStores } from '../../core/project/teams/merge';
import { count } from '../../core/text/phrases';
import { Problem } from '../../core/text/problem';
import { agrees } from '../input';
import { contestedLine } from '../merging';
import { print, printJson, printLines, warn, withProgress } from '../output';
import { here, warnOfFaults } from '../store';

interface Options {
  dryRun?: boolean;
  yes?: boolean;
  json?: boolean;
  setup?: boolean;
  removeSetup?: boolean;
}

function setUp(sources: string[], { setup, dryRun }: Options): void {
  if (sources.length || dryRun) throw new Problem('--setup and --remove-setup take no store and no --dry-run.');
  if (setup) installMergeDriver(here(), thisRuntime());
  else removeMergeDriver(here());
  print(setup ? 'Git now merges tip files in this clone. Each teammate runs this once.' : 'The merge driver is gone.');
}

export async function run(sources: string[], options: Options): Promise<void> {
  if (options.setup || options.removeSetup) return setUp(sources, options);
  const project = here();
  const unasked = options.yes && !options.dryRun;
  const report = await withProgress(() => mergeStores(project, sources, { dryRun: !unasked }), 'Comparing tips');
  const { changes, summary, digest } = report;
  warnOfFaults(report);
  if (changes.length && !options.json) printLines(changeLines(report));
  const asks = !unasked && !options.dryRun && changes.length > 0;
  if (asks && options.json) warn(changeLines(report).join('\n'));
  const agreed = asks && (await agrees(`Change ${count(changes.length, 'tip')}?`));
  if (agreed) await mergeStores(project, sources, { previewed: digest });
  const applied = Boolean(unasked || agreed);
  if (options.json) return printJson({ applied, ...report });
  const repaired = changes.some((change) => change.repaired);
  print(
    applied || !changes.length ? `Merged: ${summary}.` : `Preview: ${summary}. Nothing was changed.`,
    applied && repaired && 'Stage the repaired files with "git add", and go on with your merge or rebase.',
    (applied || !changes.length) && contestedLine(report),
  );
}
