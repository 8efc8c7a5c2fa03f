// What the randomised sessions show: early delivery against delivery on the error against none.
import { ARMS, type Arm } from '../../evidence/assignments';
import { effectOf, meanOf, type Measure } from '../../evidence/effects';
import { count } from '../../text/phrases';
import { table } from '../../text/table';
import { describeEffect, type Effect } from '../../tips/standing';
import type { Project } from '../project';
import { readSettings } from '../settings';
import { readOutcomes, unitsIn } from './outcomeLog';

export interface Experiment {
  on: boolean;
  sessions: number;
  /** Pooled over all tips. `recurrence` is weighted by the chances, and absent for an arm with no units. */
  arms: { arm: Arm; units: number; recurrence?: number }[];
  /** A measure is absent where there is not enough data yet. */
  contrasts: ({ arm: Arm; against: Arm } & Partial<Record<Measure, Effect>>)[];
}

const CONTRASTS = [
  ['early', 'none'],
  ['reactive', 'none'],
  ['early', 'reactive'],
] as const;

export function experimentOf(project: Project): Experiment {
  const units = unitsIn(readOutcomes(project));
  return {
    on: readSettings(project).experiments,
    sessions: new Set(units.map(({ session }) => session)).size,
    arms: ARMS.map((arm) => {
      const { mean, count: size } = meanOf(units, arm, 'recurred');
      return { arm, units: size, recurrence: size ? mean : undefined };
    }),
    contrasts: CONTRASTS.map(([arm, against]) => ({
      arm,
      against,
      recurred: effectOf(units, arm, against, 'recurred'),
      lostCalls: effectOf(units, arm, against, 'lostCalls'),
      lostTokens: effectOf(units, arm, against, 'lostTokens'),
    })),
  };
}

export const ARM_NAMES: Record<Arm, string> = { early: 'early', reactive: 'on the error', none: 'withheld' };
export const NOT_ENOUGH = 'not enough data yet';
export const VERDICT_NAMES = { benefit: 'fewer mistakes', harm: 'more mistakes', unclear: NOT_ENOUGH };

/** Markdown. */
export function describeExperiment({ on, sessions, arms, contrasts }: Experiment): string {
  const state = `Experiments are ${on ? 'on' : 'off'}.`;
  if (!sessions) return `${state} No session has been randomised, so there is ${NOT_ENOUGH}.`;
  const cell = (effect: Effect | undefined, unit?: string): string =>
    effect ? describeEffect(effect, unit, unit ? 1 : 100) : '';
  return [
    `${state} ${count(sessions, 'session')} so far, pooled over all tips.`,
    '',
    table(
      ['Delivery', 'Times', 'The mistake recurred'],
      arms.map(({ arm, units, recurrence }) => [
        ARM_NAMES[arm],
        units,
        recurrence === undefined ? '' : `${Math.round(100 * recurrence)}%`,
      ]),
    ),
    '',
    table(
      ['For one tip in one session', 'Verdict', 'Recurrence', 'Calls lost', 'Tokens lost'],
      contrasts.map(({ arm, against, recurred, lostCalls, lostTokens }) => [
        `${ARM_NAMES[arm]}, against ${ARM_NAMES[against]}`,
        VERDICT_NAMES[recurred?.verdict ?? 'unclear'],
        cell(recurred),
        cell(lostCalls, 'calls'),
        cell(lostTokens, 'tokens'),
      ]),
    ),
    '',
    'A verdict takes more than an interval that leaves out 0, since it must hold however often you look.',
  ].join('\n');
}

/** What a person agrees to. */
export const EXPERIMENT_OFFER =
  'Experiments show which tips really work: hooks then give some tips only after their error, and withhold at most one in five. Critical tips and guards always go out.';
