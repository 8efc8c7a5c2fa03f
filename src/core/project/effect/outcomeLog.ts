// What came of each delivery, by session. It outlives the transcripts.
import { join } from 'node:path';
import type { Occasion } from '../../evidence/deliveries';
import { effectOf, type Unit } from '../../evidence/effects';
import type { Aftermath } from '../../foresight/aftermath';
import { readState, writeState } from '../../system/files';
import { compareText, groupBy } from '../../text/collections';
import type { Observed } from '../../tips/standing';
import type { Tip } from '../../tips/tip';
import type { Listed } from '../store/catalog';
import type { Project } from '../project';
import { namesOf, teamTip } from '../teams/teamTip';
import { writeObserved } from './observed';

export interface Outcome extends Aftermath {
  /** A fingerprint. */
  tip: string;
  /** The session or the subagent that was given it, and after how many of its calls. */
  context: string;
  after: number;
  at: string;
  /** `block` is one that was pasted, or came as a tool's result. */
  via: Occasion | 'block' | 'rules';
  /** A model decided what rules could not. */
  judged?: true;
}

export interface SessionOutcomes {
  /** Of all that they were worked out from. */
  stamp: string;
  outcomes: Outcome[];
  units: Unit[];
}

export type OutcomeLog = Map<string, SessionOutcomes>;

const OUTCOMES_VERSION = 1;
const pathIn = ({ state }: Project): string => join(state, 'outcomes.json');

export function readOutcomes(project: Project): OutcomeLog {
  return new Map(readState<[string, SessionOutcomes][]>(pathIn(project), OUTCOMES_VERSION, { durable: true }));
}

export const unitsIn = (log: OutcomeLog): Unit[] => [...log.values()].flatMap(({ units }) => units);

/** Finds a tip by its fingerprint, its id, or either of a tip that was merged into it. */
export function tipFinder(tips: Listed[]): (name: string) => Tip | undefined {
  const namesIn = ({ tip, files }: Listed): string[] => [
    ...namesOf(teamTip(tip)),
    ...files.map(({ summary }) => summary.id),
  ];
  const byName = new Map(tips.flatMap((listed) => namesIn(listed).map((name) => [name, listed.tip])));
  return (name) => byName.get(name);
}

/** Two windows can do this at once: each merges into what the other saved. */
export async function saveOutcomes(
  project: Project,
  news: OutcomeLog,
  tipOf: (name: string) => Tip | undefined,
): Promise<void> {
  const { withLock } = await import('../../system/lock');
  await withLock(join(project.state, 'outcomes.lock'), () => {
    const log = new Map([...readOutcomes(project), ...news].sort(([a], [b]) => compareText(a, b)));
    writeState(pathIn(project), OUTCOMES_VERSION, [...log], { durable: true });
    writeObserved(
      project.state,
      totalsOf(log, ({ tip }) => tipOf(tip)?.fingerprint ?? tip),
    );
  });
}

/** These go to every session, whatever it is about, so having no occasion is no fault of theirs. */
const STANDING = ['briefing', 'rules', 'block'];

function totalsOf(log: OutcomeLog, lessonOf: (each: { tip: string }) => string): Map<string, Observed> {
  const units = groupBy(unitsIn(log), lessonOf);
  const outcomes = groupBy(
    [...log.values()].flatMap((session) => session.outcomes),
    lessonOf,
  );
  return new Map(
    [...new Set([...outcomes.keys(), ...units.keys()])].map((tip) => {
      const all = outcomes.get(tip) ?? [];
      const where = (test: (outcome: Outcome) => unknown): number => all.filter(test).length;
      const observed: Observed = {
        delivered: all.length,
        misfired: where(({ cameUp, via }) => cameUp === false && via !== 'error' && !STANDING.includes(via)),
        cameUp: where(({ cameUp }) => cameUp),
        worked: where(({ followed, inVain, recurred }) => followed && !inVain && !recurred),
        wrong: where(({ followed, inVain }) => followed && inVain),
        ignored: where(({ followed, inVain, recurred }) => followed !== undefined && recurred && !inVain),
        judged: where(({ judged, cameUp }) => judged && cameUp),
        last: all
          .flatMap(({ at, followed }) => (followed ? at : []))
          .sort()
          .at(-1),
        effect: effectOf(units.get(tip) ?? [], 'early', 'none', 'recurred'),
      };
      return [tip, observed];
    }),
  );
}
