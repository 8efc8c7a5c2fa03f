import { count } from '../text/phrases';
import { describeEffect, type Observed } from './standing';
import type { Effectiveness, Tip } from './tip';

export const VERDICTS = ['success', 'failure', 'irrelevant'] as const;
export type Verdict = (typeof VERDICTS)[number];

export type Badge = 'proven' | 'promising' | 'untested' | 'doubtful' | 'unreliable' | 'stale';

// These four are the original CLI's.
const USES_FOR_A_VERDICT = 3;
const PROVEN_RATE = 0.8;
const UNRELIABLE_RATE = 0.3;
const STALE_AFTER_MS = 30 * 24 * 60 * 60 * 1000;

/** The uses that say something about the advice: "not relevant" only faults the recall. */
export function judgedUses({ applied_count, irrelevant_count = 0 }: Effectiveness): number {
  return Math.max(0, applied_count - irrelevant_count);
}

export function badgeOf({ effectiveness, created, standing }: Tip, now: Date): Badge {
  const verdict = standing?.observed?.effect?.verdict;
  if (verdict === 'benefit' || verdict === 'harm') return verdict === 'benefit' ? 'proven' : 'unreliable';
  const judged = judgedUses(effectiveness);
  if (!judged) {
    const old = !created || now.getTime() - Date.parse(created) > STALE_AFTER_MS;
    return old && !effectiveness.applied_count && !standing?.observed?.cameUp ? 'stale' : 'untested';
  }
  const rate = effectiveness.success_count / judged;
  // That all went well once a tip was followed does not show that it was needed. People or an experiment must say so.
  if (judgedUses(standing?.people ?? effectiveness) >= USES_FOR_A_VERDICT && rate >= PROVEN_RATE) return 'proven';
  if (judged >= USES_FOR_A_VERDICT && rate < UNRELIABLE_RATE) return 'unreliable';
  return rate >= 0.5 ? 'promising' : 'doubtful';
}

/** The numbers behind a badge: "helped 3 of 4 times". */
export function describeEffectiveness(effectiveness: Effectiveness): string {
  const judged = judgedUses(effectiveness);
  const parts = [
    judged && `helped ${effectiveness.success_count} of ${judged} ${judged === 1 ? 'time' : 'times'}`,
    effectiveness.irrelevant_count && `not relevant ${effectiveness.irrelevant_count}×`,
  ];
  return parts.filter(Boolean).join(', ') || 'no feedback yet';
}

/** The same, one line for each source: reported, observed or randomised. */
export function describeBadge({ effectiveness, standing }: Tip): string[] {
  const { people = effectiveness, agents, observed } = standing ?? {};
  const lines = [
    people.applied_count && `Reported by people: ${describeEffectiveness(people)}`,
    agents && `Reported by agents: ${describeEffectiveness(agents)}`,
    observed?.delivered && `Observed: ${describeObserved(observed)}`,
    observed?.effect &&
      `Randomised: the chance of the mistake changed by ${describeEffect(observed.effect)} in ${count(observed.effect.sessions, 'session')}${observed.effect.verdict === 'unclear' ? ', too few for a verdict' : ''}`,
  ].filter((line) => typeof line === 'string');
  return lines.length ? lines : ['No feedback yet'];
}

function describeObserved({ delivered, cameUp, worked, wrong, ignored, judged }: Observed): string {
  const parts = [
    `given in ${count(delivered, 'session')}`,
    `came up in ${cameUp || 'none'}`,
    worked && `followed with success in ${worked}`,
    wrong && `followed in vain in ${wrong}`,
    ignored && `ignored in ${ignored}`,
    judged && `${judged} of these judged by a model`,
  ];
  return parts.filter(Boolean).join(', ');
}

export function withVerdict(before: Effectiveness, verdict: Verdict, now: Date): Effectiveness {
  return sumEffectiveness([
    before,
    {
      applied_count: 1,
      success_count: Number(verdict === 'success'),
      irrelevant_count: Number(verdict === 'irrelevant'),
      last_applied: now.toISOString(),
    },
  ]);
}

export function sumEffectiveness(parts: Effectiveness[]): Effectiveness {
  const sum = (field: 'applied_count' | 'success_count' | 'irrelevant_count'): number =>
    parts.reduce((total, part) => total + (part[field] ?? 0), 0);
  return {
    applied_count: sum('applied_count'),
    success_count: sum('success_count'),
    ...(sum('irrelevant_count') ? { irrelevant_count: sum('irrelevant_count') } : {}),
    last_applied:
      parts
        .flatMap((part) => part.last_applied ?? [])
        .sort()
        .at(-1) ?? null,
  };
}
