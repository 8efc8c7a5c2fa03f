// Merging other stores into this one. With none, it still repairs conflict markers, joins twins and finds contradictions.
import { readUtf8, writeAtomically } from '../../system/files';
import { Problem } from '../../text/problem';
import { changeStore, loadCatalog } from '../store/catalog';
import type { Project } from '../project';
import { conflictedNotes } from '../topics/noteFiles';
import { sharedNotes } from '../topics/places';
import { applyPlan, keepBeforeMerge, planMerge, type PlanOptions } from './plan';
import { reportOf, withNotes, type MergeReport } from './report';
import { readOtherStore, readOwnStore, stampOfStore, type Store } from './stores';
import { distrusted, textsIn } from './strangers';
import type { TeamTip } from './teamTip';

export interface MergeOptions extends PlanOptions {
  dryRun?: boolean;
  /** The digest of a preview. If the merge would now do anything else, it does nothing. */
  previewed?: string;
}

/** Gives the tips that arrive. It may also replace the `tip` of the store's own, and add to its faults. */
type Gather = (own: Store) => TeamTip[];

/** How often a merge is planned again because another writer got to the store first. */
const ATTEMPTS = 5;

/**
 * Planning a large merge takes longer than the store's lock survives without being renewed. So it is planned first,
 * and carried out under the lock only if no file has changed meanwhile.
 */
export async function mergeIn(project: Project, gather: Gather, options: MergeOptions = {}): Promise<MergeReport> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const { ledger } = await loadCatalog(project);
    const stamp = stampOfStore(project);
    const own = await readOwnStore(project);
    const plan = planMerge(project, ledger, own.tips, gather(own), options);
    const report = reportOf(plan, ledger, own.faults);
    if (options.previewed && options.previewed !== report.digest)
      throw new Problem('The tips have changed since the preview. Nothing was merged.');
    if (options.dryRun || !plan.steps.length) return report;
    const applied = await changeStore(project, async (catalog) => {
      if (stampOfStore(project) !== stamp) return false;
      await applyPlan(project, catalog.ledger, plan, own.tips);
      return true;
    });
    if (applied) return report;
  }
  throw new Problem('Something else keeps changing the tips. Nothing was merged.');
}

export async function mergeStores(project: Project, sources: string[], options?: MergeOptions): Promise<MergeReport> {
  const others: Store[] = [];
  for (const source of sources) others.push(await readOtherStore(project, source));
  const gather: Gather = (own) => {
    const known = textsIn(others.length ? own.tips.map(({ tip }) => tip) : []);
    own.faults.push(...others.flatMap(({ faults }) => faults));
    return others.flatMap(({ tips }) => tips.map(({ tip }) => distrusted(tip, known)));
  };
  const report = await mergeIn(project, gather, options);
  const notes = conflictedNotes(sharedNotes(project));
  if (notes.length && !options?.dryRun) {
    await changeStore(project, () => {
      for (const { path, text } of conflictedNotes(sharedNotes(project))) {
        keepBeforeMerge(project, path, readUtf8(path));
        writeAtomically(path, text);
      }
    });
  }
  return withNotes(
    report,
    notes.map(({ path }) => path),
  );
}
