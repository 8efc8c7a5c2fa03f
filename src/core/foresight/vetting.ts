// A trigger may warn of a call only if the project's own past agrees that such a call fails.
import { groupBy } from '../text/collections';
import { flagsOf, isMultiline } from '../text/shell';
import { sessionCount, type Match, type Tip } from '../tips/tip';
import { indexPast } from './situations';
import type { Played, Trail } from './trail';
import { fires, matchOfTip, namesCall, stagesHit } from './triggers';

export type Vetted =
  /** `match` is narrower than the tip's own where that fired on calls that worked. */
  { warns: true; match: Match; failed: number } | { warns: false; match: Match };

type Hit = Played & { session: string };

/** A condition that only one failure has in common with itself is no pattern. */
const FAILURES_TO_NARROW = 2;

/** By fingerprint, for each tip whose trigger says something of the call. */
export function vet(tips: Tip[], trails: Trail[]): Map<string, Vetted> {
  const past = indexPast(trails);
  return new Map(
    tips.flatMap((tip) => {
      const match = matchOfTip(tip);
      if (!match || !namesCall(match)) return [];
      const hits = past.hitsOf(match).map(({ call, trail: { session } }) => ({ ...call, session }));
      return [[tip.fingerprint, verdictOn(tip, match, hits)] as const];
    }),
  );
}

function verdictOn(tip: Tip, match: Match, hits: Hit[]): Vetted {
  const cited = new Set(tip.evidence.map(({ id }) => id));
  const failures = hits.filter(({ evidence, failure }) => failure && (!cited.size || cited.has(evidence ?? '')));
  const since = tip.evidence[0]?.date ?? failures[0]?.time ?? '';
  const successes = hits.filter(({ result }) => result === 'succeeded');
  // What used to work and has failed in one session only may have had a bad day.
  const settled = sessionCount(tip.evidence) > 1;
  const worked = successes.some(({ time }) => time >= since || !settled);
  // Advice on how to do a thing better is not about a call that fails.
  const isMistake =
    tip.category !== 'optimization' && (failures.length > 0 || !match.error || match.unquoted === true || settled);
  if (!worked && isMistake) return { warns: true, match, failed: Math.max(failures.length, cited.size) };

  const conditions = groupBy(
    failures.flatMap((hit) => [...new Set(conditionsOf(match, hit))].map((condition) => ({ condition, hit }))),
    ({ condition }) => condition,
  );
  const [best] = [...conditions]
    .map(([condition, some]) => ({
      match: narrowedBy(match, JSON.parse(condition) as Match),
      failed: some.length,
      sessions: sessionCount(some.map(({ hit }) => hit)),
    }))
    .filter((each) => each.sessions >= FAILURES_TO_NARROW && !successes.some(({ move }) => fires(each.match, move)))
    .sort((a, b) => b.failed - a.failed);
  return best && isMistake ? { warns: true, match: best.match, failed: best.failed } : { warns: false, match };
}

/** What else is true of this call, each as JSON, the more general first. */
function conditionsOf(match: Match, { move }: Hit): string[] {
  return stagesHit(match, move)
    .flatMap((stage): Match[] => [
      ...(match.program ? [] : [{ program: stage.program }]),
      ...stage.subcommand.map((_, i) => ({
        program: stage.program,
        subcommand: stage.subcommand.slice(0, i + 1).join(' '),
      })),
      ...flagsOf(stage).map((flag) => ({ flags: [flag] })),
      ...(isMultiline(stage) ? [{ multiline: true }] : []),
      ...(stage.folder && stage.folder !== '.' ? [{ folder: stage.folder }] : []),
      ...stage.args.filter((arg) => /^[\w./][\w./-]{2,60}$/.test(arg)).map((arg) => ({ args: [arg] })),
    ])
    .map((condition) => JSON.stringify(condition));
}

function narrowedBy(match: Match, { flags, args, ...rest }: Match): Match {
  return {
    ...match,
    ...rest,
    ...(flags && { flags: [...(match.flags ?? []), ...flags] }),
    ...(args && { args: [...(match.args ?? []), ...args] }),
  };
}
