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

export function badgeOf({ effectiveness, created }: Tip, now: Date): Badge {
  const judged = judgedUses(effectiveness);
  if (!judged) {
    const old = !created || now.getTime() - Date.parse(created) > STALE_AFTER_MS;
    return old && !effectiveness.applied_count ? 'stale' : 'untested';
  }
  const rate = effectiveness.success_count / judged;
  if (judged >= USES_FOR_A_VERDICT && rate >= PROVEN_RATE) return 'proven';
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
