// Merging other stores into this one. With none, it still repairs conflict markers, joins twins and finds contradictions.
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Ledger } from '../../evidence/ledger';
import { Problem } from '../../text/problem';
import { changeStore, loadCatalog } from '../catalog';
import type { Project } from '../project';
import { applyPlan, planMerge, type PlanOptions } from './plan';
import { reportOf, type MergeReport } from './report';
import { readOtherStore, readOwnStore, type Store } from './stores';
import { distrusted, textsIn } from './strangers';
import type { TeamTip } from './teamTip';

export interface MergeOptions extends PlanOptions {
  dryRun?: boolean;
  /** The digest of a preview. If the merge would now do anything else, it does nothing. */
  previewed?: string;
}

/** Gives the tips that arrive. It may also replace the `tip` of the store's own, and add to its faults. */
type Gather = (own: Store) => TeamTip[] | Promise<TeamTip[]>;

export async function mergeIn(project: Project, gather: Gather, options: MergeOptions = {}): Promise<MergeReport> {
  const run = async ({ ledger }: { ledger: Ledger }, write: boolean): Promise<MergeReport> => {
    const own = await readOwnStore(project);
    const plan = planMerge(project, ledger, own.tips, await gather(own), options);
    const report = reportOf(plan, ledger, own.faults);
    if (options.previewed && options.previewed !== report.digest)
      throw new Problem('The tips have changed since the preview. Nothing was merged.');
    if (write) await applyPlan(project, ledger, plan, own.tips);
    return report;
  };
  // Taking the lock would make a store where there is none.
  if (options.dryRun || !existsSync(dirname(project.local))) {
    const preview = await run(await loadCatalog(project), false);
    if (options.dryRun || !preview.changes.length) return preview;
  }
  return changeStore(project, (catalog) => run(catalog, true));
}

export async function mergeStores(project: Project, sources: string[], options?: MergeOptions): Promise<MergeReport> {
  const others: Store[] = [];
  for (const source of sources) others.push(await readOtherStore(project, source));
  const gather: Gather = (own) => {
    const known = textsIn(others.length ? own.tips.map(({ tip }) => tip) : []);
    own.faults.push(...others.flatMap(({ faults }) => faults));
    return others.flatMap(({ tips }) => tips.map(({ tip }) => distrusted(tip, known)));
  };
  return mergeIn(project, gather, options);
}
