// The tips as they would have been before each past session, learnt only from the sessions that had ended by then.
import type { Trail } from '../../foresight/trail';
import { distil, type Candidate } from '../../learning/distil';
import { workingForms } from '../../learning/observe';
import { poolGuesses } from '../../learning/pool';
import { groupBy } from '../../text/collections';
import { memoised } from '../../text/memo';
import { riskOf } from '../../tips/risk';
import { newTip, type Advice, type Tip } from '../../tips/tip';
import type { Call } from '../../transcripts/session';
import { addWorked, distinctTranscripts, emptyHistory, type History } from '../sessions/history';

export interface Stage {
  trail: Trail;
  /** The sessions that had ended when it started. */
  ended: Trail[];
  tips: Tip[];
}

function tipsFrom(candidates: Candidate[], isRisky: (advice: Advice) => boolean): Tip[] {
  const source = { trajectory_id: '', outcome: 'unknown', description: '' };
  return poolGuesses(candidates, () => false)
    .filter(({ hold, workedSince, advice }) => !hold && !workedSince && !isRisky(advice))
    .map(({ advice, fingerprint, evidence }) => {
      const tip = newTip(advice, { source, fingerprint, evidence }, new Date(evidence[0]?.date ?? 0));
      // A random id would make the size of a block, and so the figures, differ from run to run.
      return { ...tip, id: tip.id.slice(0, -6) + fingerprint.slice(0, 6) };
    });
}

/** `written` are tips that no rule gave. Each is there from its first evidence, or else from when it was written. */
export function* stagesOfHistory(history: History, trails: Trail[], written: Tip[]): Generator<Stage> {
  const sightings = groupBy(
    distinctTranscripts(history).flatMap(([, transcript]) => transcript.sightings),
    ({ evidence }) => evidence.session,
  );
  const seen = emptyHistory();
  const isRisky = memoised((advice: Advice) => Boolean(riskOf(advice)), { keyOf: JSON.stringify });
  let [ended, learnt]: [Trail[], Tip[]] = [[], []];
  for (const trail of trails) {
    const before = new Set(ended);
    ended = trails.filter((each) => each.end < trail.start && each !== trail);
    const news = ended.filter((each) => !before.has(each));
    for (const call of news.flatMap(({ calls }) => calls).filter(({ result }) => result === 'succeeded')) {
      const forms = workingForms({ ...call, outcome: { kind: 'succeeded' } } as unknown as Call);
      addWorked(
        seen,
        Object.fromEntries(forms.map((form) => [form, `${call.time}#${String(call.step).padStart(9, '0')}`])),
      );
    }
    if (news.length)
      learnt = tipsFrom(
        distil(
          ended.flatMap(({ session }) => sightings.get(session) ?? []),
          seen.worked,
        ),
        isRisky,
      );
    const sessions = new Set(ended.map(({ session }) => session));
    const known = written
      .map((tip) =>
        tip.evidence.length ? { ...tip, evidence: tip.evidence.filter(({ session }) => sessions.has(session)) } : tip,
      )
      .filter(({ evidence, created = '' }) => evidence.length || created < trail.start);
    yield { trail, ended, tips: [...learnt, ...known] };
  }
}

/** With hindsight: by evidence id, the lessons that each call belongs to, alone or pooled with others. */
export function lessonsByEvidence(history: History, written: Tip[]): Map<string, string[]> {
  const candidates = distil(
    distinctTranscripts(history).flatMap(([, { sightings }]) => sightings),
    {},
  );
  const cited = [...new Set([...candidates, ...poolGuesses(candidates, () => false)]), ...written].flatMap(
    ({ fingerprint, evidence }) => evidence.map(({ id }) => ({ id, fingerprint })),
  );
  return new Map(
    [...groupBy(cited, ({ id }) => id)].map(([id, all]) => [id, all.map(({ fingerprint }) => fingerprint)]),
  );
}
