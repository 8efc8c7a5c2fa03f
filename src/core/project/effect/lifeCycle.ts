// A tip that has had its day leaves the store for the archive, if nobody but the learner has had a hand in it.
import { readLedger, type Lesson } from '../../evidence/ledger';
import { badgeOf } from '../../tips/effectiveness';
import { diagnosisOf } from '../../tips/standing';
import type { Tip } from '../../tips/tip';
import { dismissTip, NOW_WORKS } from '../curation/curate';
import { isLearnersOwn } from '../learning/saveLessons';
import { ledgerPath, type Project } from '../project';
import type { History } from '../sessions/history';
import { loadCatalog } from '../store/catalog';

/** One success may be luck, so the tip is only held until sessions have gone on this long without its mistake. */
const PROBATION_MS = 30 * 24 * 60 * 60 * 1000;

export function retireFailures(project: Project): Promise<void> {
  return retire(project, 'active', 'it failed when agents followed it', (tip) => {
    const observed = tip.standing?.observed;
    return Boolean(observed && diagnosisOf(observed) === 'wrong' && badgeOf(tip, new Date()) === 'unreliable');
  });
}

export async function retireOutgrown(project: Project, { transcripts }: History): Promise<void> {
  const starts = Object.values(transcripts).map(({ header }) => Date.parse(header.start ?? '') || 0);
  const latest = starts.reduce((a, b) => Math.max(a, b), 0);
  const hasServed = ({ contradiction }: Lesson): boolean =>
    latest - Date.parse(contradiction?.date ?? '') > PROBATION_MS;
  if (![...readLedger(ledgerPath(project)).lessons.values()].some(hasServed)) return;
  await retire(
    project,
    'held',
    NOW_WORKS,
    ({ evidence }, lesson) => hasServed(lesson) && evidence.every(({ date }) => date <= lesson.contradiction!.date),
  );
}

async function retire(
  project: Project,
  status: Tip['status'],
  because: string,
  isDue: (tip: Tip, lesson: Lesson) => boolean,
): Promise<void> {
  const { tips, ledger } = await loadCatalog(project);
  for (const { tip } of tips.filter(
    ({ shared, personal, summary }) => !shared && !personal && summary.status === status,
  )) {
    const { approved, people } = tip.standing ?? { people: tip.effectiveness };
    const lesson = ledger.lessons.get(tip.fingerprint);
    const wanted = approved || tip.guard || people.success_count || lesson?.restored;
    if (lesson && !wanted && isLearnersOwn(tip, lesson) && isDue(tip, lesson))
      await dismissTip(project, tip.id, because);
  }
}
