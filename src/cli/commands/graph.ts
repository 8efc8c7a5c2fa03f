import { describeAddress, forgetGraphAddress, graphAddress, type GraphAddress } from '../../core/project/graph/address';
import { connectGraph, DIRECTIONS, syncGraph } from '../../core/project/graph/sync';
import { changeLines } from '../../core/project/teams/describe';
import { Problem } from '../../core/text/problem';
import { contestedLine } from '../merging';
import { print, printJson, printLines, warn, withProgress } from '../output';
import { here, oneOf, warnOfFaults } from '../store';

type Options = Partial<Omit<GraphAddress, 'url'>> & { includeLocal?: boolean; dryRun?: boolean; json?: boolean };

export async function run(given: string | undefined, url: string | undefined, options: Options): Promise<void> {
  const project = here();
  const action = given && oneOf('The action', [...DIRECTIONS, 'connect', 'disconnect'] as const, given);
  const { user, database, name, includeLocal, dryRun } = options;
  if (action === 'connect') {
    if (!url) throw new Problem('Name the server: tips graph connect bolt://localhost:7687');
    if (!dryRun) await connectGraph(project, { url, user, database, name });
  } else if (url ?? user ?? database ?? name) {
    throw new Problem('A server, --user, --database and --name go with "tips graph connect".');
  } else if (action === 'disconnect') {
    if (!dryRun) forgetGraphAddress(project);
  } else if (action) {
    const report = await withProgress(
      () => syncGraph(project, action, { includeLocal, dryRun }),
      'Syncing with the graph',
    );
    const { pulled, summary, warnings } = report;
    warn(...warnings.map((warning) => `Warning: ${warning}`));
    if (pulled) warnOfFaults(pulled);
    if (options.json) return printJson(report);
    if (pulled?.changes.length) printLines(changeLines(pulled));
    return print(summary, dryRun ? 'This was a dry run: nothing was changed.' : pulled && contestedLine(pulled));
  }
  const address = graphAddress(project);
  if (options.json) return printJson(address ?? null);
  print(address ? `This project syncs with ${describeAddress(address)}.` : 'No graph is set up for this project.');
}
