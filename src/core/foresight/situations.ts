// Where in the past each tip had its occasion.
import { groupBy } from '../text/collections';
import { weaklyMemoised } from '../text/memo';
import type { Match, Tip } from '../tips/tip';
import type { Run } from './predictors/predictor';
import { playedIn, type Played, type Trail } from './trail';
import { adviceMatches, approachOf, fires } from './triggers';

export interface Hit {
  trail: Trail;
  at: number;
  call: Played;
}

export interface Past {
  /** The calls that a match fits, oldest session first. */
  hitsOf(match: Match): Hit[];
  /** The calls that a tip was learnt from. */
  evidenceOf(tip: Tip): Hit[];
}

const hitsIn = weaklyMemoised((trail: Trail) =>
  playedIn(trail).map((call, at) => ({
    hit: { trail, at, call },
    // Behind a wrapper, the program is the first argument.
    words: [...new Set(call.move.stages.flatMap(({ program, args }) => [program, args[0] ?? '']))],
  })),
);

export function indexPast(trails: Trail[]): Past {
  const all: Hit[] = [];
  const [byWord, byEvidence] = [new Map<string, Hit[]>(), new Map<string, Hit>()];
  for (const trail of trails) {
    for (const { hit, words } of hitsIn(trail)) {
      all.push(hit);
      for (const word of words) if (!byWord.get(word)?.push(hit)) byWord.set(word, [hit]);
      if (hit.call.evidence) byEvidence.set(hit.call.evidence, hit);
    }
  }
  return {
    hitsOf: (match) =>
      (match.program ? (byWord.get(match.program) ?? []) : all).filter(({ call }) => fires(match, call.move)),
    evidenceOf: ({ evidence }) => evidence.flatMap(({ id }) => byEvidence.get(id) ?? []),
  };
}

/** The calls that a tip was learnt from, those that set about the same thing, and those that take its advice. */
export function situationsOf(tip: Tip, past: Past): Hit[] {
  const approach = approachOf(tip);
  const matches = approach ? [approach, ...adviceMatches(tip)] : [];
  return [...new Set([...past.evidenceOf(tip), ...matches.flatMap((match) => past.hitsOf(match))])];
}

/** Predictors are for mistakes that were really made here, and a hook has time for this many. */
const MAX_FORESEEN = 30;

export function runsOf(tips: Tip[], trails: Trail[]): Run[] {
  const past = indexPast(trails);
  const runs = new Map(
    trails.map((trail): [Trail, Run] => [
      trail,
      { session: trail.session, calls: playedIn(trail).map(({ names }) => names), needs: [] },
    ]),
  );
  const foreseen = tips.filter(({ evidence }) => evidence.length).sort((a, b) => b.evidence.length - a.evidence.length);
  for (const tip of foreseen.slice(0, MAX_FORESEEN)) {
    const mistakes = new Set(past.evidenceOf(tip));
    for (const [trail, hits] of groupBy(situationsOf(tip, past), (hit) => hit.trail)) {
      // The error itself brings the tip. To foresee the retries after it is easy, and of no use.
      const last = Math.min(...hits.filter((hit) => mistakes.has(hit)).map(({ at }) => at));
      for (const { at } of hits.filter((hit) => hit.at <= last))
        runs.get(trail)?.needs.push({ tip: tip.fingerprint, at, failed: at === last });
    }
  }
  return [...runs.values()];
}
