import { confidenceOf } from '../../tips/confidence';
import { badgeOf, describeBadge, judgedUses, type Badge } from '../../tips/effectiveness';
import { diagnosisOf, type Diagnosis } from '../../tips/standing';
import type { Tip } from '../../tips/tip';
import { loadCatalog, type FileFault } from '../store/catalog';
import { findDuplicates } from './duplicates';
import { misleadingInstructions, type Misleading } from '../learning/instructionFiles';
import type { Models } from '../models/models';
import { outdatedCheck } from '../store/outdated';
import type { Project } from '../project';

interface Brief {
  id: string;
  content: string;
}

/** The original CLI's shape, and then what else needs a person. */
export interface Health {
  total: number;
  withFeedback: number;
  proven: (Brief & { rate: number; applied: number })[];
  unreliable: Health['proven'];
  stale: (Brief & { created: string | null })[];
  noFeedback: number;
  /** From what transcripts show. */
  diagnosed: (Brief & { diagnosis: Diagnosis; figures: string })[];
  /** The most believable first. */
  held: (Brief & { reason: string })[];
  outdated: (Brief & { gone: string })[];
  conflicts: [Brief, Brief][];
  /** How many tips `consolidate` would merge away. */
  duplicates: number;
  broken: FileFault[];
  misleading: Misleading[];
}

const BRIEF = 60;

export async function healthOf(project: Project, models: Models): Promise<Health> {
  const catalog = await loadCatalog(project);
  const now = new Date();
  const tips = catalog.tips.map(({ tip }) => tip);
  const brief = ({ id, content }: Tip): Brief => ({ id, content: content.slice(0, BRIEF) });
  const badged = (badge: Badge): Tip[] => tips.filter((tip) => badgeOf(tip, now) === badge);
  const rated = (tip: Tip): Health['proven'][number] => ({
    ...brief(tip),
    rate: Math.round((100 * tip.effectiveness.success_count) / (judgedUses(tip.effectiveness) || 1)),
    applied: tip.effectiveness.applied_count,
  });
  const withFeedback = tips.filter(({ effectiveness }) => effectiveness.applied_count).length;
  const lost = outdatedCheck(project);
  // A report sends nothing anywhere.
  const { groups, conflicts } = await findDuplicates(project, catalog.tips, models.embedsLocally ? models : {});
  return {
    total: tips.length,
    withFeedback,
    proven: badged('proven').map(rated),
    unreliable: badged('unreliable').map(rated),
    stale: badged('stale').map((tip) => ({ ...brief(tip), created: tip.created ?? null })),
    noFeedback: tips.length - withFeedback,
    diagnosed: tips.flatMap((tip) => {
      const diagnosis = tip.standing?.observed && diagnosisOf(tip.standing.observed);
      return diagnosis ? { ...brief(tip), diagnosis, figures: describeBadge(tip).join('; ') } : [];
    }),
    held: tips
      .filter(({ status }) => status === 'held')
      .sort((a, b) => confidenceOf(b, now).score - confidenceOf(a, now).score)
      .map((tip) => ({ ...brief(tip), reason: tip.held_because ?? 'it awaits review' })),
    outdated: catalog.tips.flatMap(({ tip, summary }) =>
      [lost(summary.cites) ?? []].flat().map((gone) => ({ ...brief(tip), gone })),
    ),
    conflicts: conflicts.map(([a, b]) => [brief(a.tip), brief(b.tip)]),
    duplicates: groups.flat().length - groups.length,
    broken: catalog.faults,
    misleading: misleadingInstructions(project, tips),
  };
}

export interface Finding {
  /** A tip's id, or a file and a line. */
  about: string | { path: string; line: number };
  text: string;
}

const REMEDIES: Record<Diagnosis, string> = {
  wrong: 'Wrong, since they fail when followed: correct their steps or dismiss them',
  ignored: 'Ignored, and the mistake recurs: make them guards, or look for an instruction that says otherwise',
  misfiring: 'Badly triggered, since their situation seldom comes up: narrow their triggers',
};

/** The report in sections, each titled with what to do about it. */
export function findingsOf({
  proven,
  unreliable,
  stale,
  diagnosed,
  held,
  outdated,
  conflicts,
  broken,
  misleading,
}: Health): [title: string, findings: Finding[]][] {
  const rate = ({ id, content, rate, applied }: Health['proven'][number]): Finding => ({
    about: id,
    text: `${content} (${rate}% of ${applied})`,
  });
  const sections: [string, Finding[]][] = [
    ['Broken files: mend them', broken.map(({ message, ...about }) => ({ about, text: message }))],
    [
      'Instructions that cause failures: correct them',
      misleading.map(({ path, line, message }) => ({ about: { path, line }, text: message })),
    ],
    [
      'Held: approve or dismiss them',
      held.map(({ id, content, reason }) => ({ about: id, text: `${content} (${reason})` })),
    ],
    [
      'Outdated, and not delivered: edit or dismiss them',
      outdated.map(({ id, content, gone }) => ({ about: id, text: `${content} (${gone} is gone)` })),
    ],
    [
      'Contradictions: dismiss one of each pair',
      conflicts.map(([a, b]) => ({ about: a.id, text: `"${a.content}" against ${b.id}, "${b.content}"` })),
    ],
    ...Object.entries(REMEDIES).map(([kind, title]): [string, Finding[]] => [
      title,
      diagnosed
        .filter(({ diagnosis }) => diagnosis === kind)
        .map(({ id, content, figures }) => ({ about: id, text: `${content} (${figures})` })),
    ]),
    [
      'Unreliable: rewrite or dismiss them',
      unreliable.filter(({ id }) => !diagnosed.some((each) => each.id === id)).map(rate),
    ],
    ['Stale: never used in 30 days', stale.map(({ id, content }) => ({ about: id, text: content }))],
    ['Proven', proven.map(rate)],
  ];
  return sections.filter(([, findings]) => findings.length);
}
