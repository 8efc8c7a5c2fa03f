// Works out, from the sessions' own calls, what came of the tips that they were given.
import { readAssignments, type Assignment } from '../../evidence/assignments';
import { readDeliveries, readExports, type Delivery, type Export } from '../../evidence/deliveries';
import type { Unit } from '../../evidence/effects';
import { aftermathOf } from '../../foresight/aftermath';
import { playedIn, type Trail } from '../../foresight/trail';
import { compareText, groupBy, uniqueBy } from '../../text/collections';
import type { Tip } from '../../tips/tip';
import { rootSessionId } from '../../transcripts/session';
import { loadCatalog } from '../store/catalog';
import type { History } from '../sessions/history';
import type { Project } from '../project';
import { loadTrails } from '../sessions/trails';
import { retireFailures } from './lifeCycle';
import { readOutcomes, saveOutcomes, tipFinder, type Outcome, type OutcomeLog } from './outcomeLog';

type Given = Pick<Outcome, 'tip' | 'after' | 'at' | 'via'>;

/** A session is looked at again only when it, or what it was given, has changed. */
export async function updateOutcomes(project: Project, history: History): Promise<void> {
  const bySession = <T extends { session: string }>(all: T[]): Map<string, T[]> =>
    groupBy(all, ({ session }) => rootSessionId(session));
  const [deliveries, assignments] = [
    bySession(readDeliveries(project.state)),
    bySession(readAssignments(project.state)),
  ];
  const exports = readExports(project.state);
  const transcripts = groupBy(Object.values(history.transcripts), ({ header }) => rootSessionId(header.id));
  const stamps = [...transcripts].flatMap(([session, files]) => {
    const given = (deliveries.get(session)?.length ?? 0) + (assignments.get(session)?.length ?? 0);
    const exported = exports[0] && files.some(({ header }) => (header.start ?? '') >= (exports[0]?.at ?? ''));
    const concerned = given || exported || files.some(({ heldTips }) => heldTips);
    const stamp = files.map((file) => file.stamp).sort();
    return concerned ? [[session, `${given} ${stamp.join()}`] as const] : [];
  });
  const log = stamps.length ? readOutcomes(project) : undefined;
  const due = new Map(stamps.filter(([session, stamp]) => log?.get(session)?.stamp !== stamp));
  if (!due.size) return;

  const tipOf = tipFinder((await loadCatalog(project)).tips);
  const trails = groupBy(
    loadTrails(project, history, (id) => due.has(rootSessionId(id))),
    ({ session }) => rootSessionId(session),
  );
  const news: OutcomeLog = new Map();
  for (const [session, stamp] of due) {
    const own = trails.get(session) ?? [];
    const outcomes = own.flatMap((trail) =>
      outcomesIn(trail, givenTo(trail, deliveries.get(session) ?? [], exports), tipOf),
    );
    const units = own.length
      ? (assignments.get(session) ?? []).flatMap((each) => unitOf(each, own, tipOf(each.tip)))
      : [];
    // A session counts once for a tip, in the context that has most to say. What is known of a tip that has gone stays.
    const telling = ({ cameUp, recurred }: Outcome): number => Number(recurred) + Number(cameUp ?? 0.5);
    const before = log?.get(session);
    news.set(session, {
      stamp,
      outcomes: uniqueBy(
        [...outcomes.sort((a, b) => telling(b) - telling(a)), ...(before?.outcomes ?? [])],
        ({ tip }) => tip,
      ),
      units: uniqueBy([...units, ...(before?.units ?? [])], ({ tip }) => tip),
    });
  }
  await saveOutcomes(project, news, tipOf);
  await retireFailures(project);
}

/** In the order in which they came. */
function givenTo({ session, agent, start, calls }: Trail, deliveries: Delivery[], exports: Export[]): Given[] {
  const callsBefore = (at: string): number => calls.findLastIndex(({ time }) => time <= at) + 1;
  const standing = uniqueBy(exports.filter(({ at }) => at <= start).reverse(), ({ file }) => file);
  return [
    ...deliveries
      .filter((delivery) => delivery.session === session)
      .flatMap(({ tips, at, occasion }) =>
        tips.map(({ fingerprint }): Given => ({ tip: fingerprint, at, via: occasion, after: callsBefore(at) })),
      ),
    ...standing
      .filter(({ readers }) => readers.some((reader) => agent.startsWith(reader)))
      .flatMap(({ tips }) => tips.map((tip): Given => ({ tip, at: start, via: 'rules', after: 0 }))),
    ...calls.flatMap(({ afterTips = [], time }, after) =>
      afterTips.map((tip): Given => ({ tip, at: time, via: 'block', after })),
    ),
  ].sort((a, b) => a.after - b.after || compareText(a.at, b.at));
}

function outcomesIn(trail: Trail, given: Given[], tipOf: (key: string) => Tip | undefined): Outcome[] {
  const known = given.flatMap((each) => [tipOf(each.tip) ?? []].flat().map((tip) => ({ each, tip })));
  return uniqueBy(known, ({ tip }) => tip.fingerprint).map(({ each, tip }) => ({
    ...each,
    ...aftermathOf(tip, playedIn(trail).slice(each.after)),
    tip: tip.fingerprint,
    context: trail.session,
  }));
}

function unitOf(assignment: Assignment, trails: Trail[], tip: Tip | undefined): Unit[] {
  if (!tip) return [];
  const { at, session, arm, chances } = assignment;
  const { recurred, lostCalls, lostTokens } = aftermathOf(
    tip,
    trails.flatMap(playedIn).filter(({ time }) => time > at),
  );
  return [{ at, session, tip: tip.fingerprint, arm, chances, recurred: Number(recurred), lostCalls, lostTokens }];
}
