// A tip that fails when it is followed leaves the store for the archive, if nobody but the learner has had a hand in it.
import { badgeOf } from '../../tips/effectiveness';
import { diagnosisOf } from '../../tips/standing';
import { loadCatalog } from '../store/catalog';
import { dismissTip } from '../curation/curate';
import type { Project } from '../project';
import { isLearnersOwn } from '../learning/saveLessons';

export async function retireFailures(project: Project): Promise<void> {
  const { tips, ledger } = await loadCatalog(project);
  for (const listed of tips.filter(
    ({ shared, personal, summary }) => !shared && !personal && summary.status === 'active',
  )) {
    const { tip } = listed;
    const { observed, approved, people } = tip.standing ?? {};
    const lesson = ledger.lessons.get(tip.fingerprint);
    const fails = observed && diagnosisOf(observed) === 'wrong' && badgeOf(tip, new Date()) === 'unreliable';
    const wanted = approved || tip.guard || people?.success_count || lesson?.restored;
    if (fails && !wanted && isLearnersOwn(tip, lesson))
      await dismissTip(project, tip.id, 'it failed when agents followed it');
  }
}
