// What this user's machine knows of a tip beyond its file. It is laid over the tip, and never written into it.
import type { Effectiveness } from './tip';

/** A difference, with its 90% interval. */
export interface Effect {
  estimate: number;
  low: number;
  high: number;
  sessions: number;
  verdict: 'benefit' | 'harm' | 'unclear';
}

/** From transcripts. Each figure counts sessions. */
export interface Observed {
  delivered: number;
  /** It was chosen for the task or the moment, and its situation never came up. */
  misfired: number;
  cameUp: number;
  /** It was followed, and the mistake did not recur; or it was followed in vain. */
  worked: number;
  wrong: number;
  /** It was not followed, and the mistake recurred. */
  ignored: number;
  /** Of all these, the ones that a model decided. */
  judged: number;
  last?: string;
  /** On the chance of the mistake, early delivery against none. */
  effect?: Effect;
}

export interface Standing {
  /** What its files say: the feedback of people. */
  people: Effectiveness;
  agents?: Effectiveness;
  observed?: Observed;
  approved?: boolean;
}

export type Diagnosis = 'wrong' | 'ignored' | 'misfiring';

/** Fewer sessions than this may be chance. */
const TELLING = 3;
const MISFIRES = { sessions: 8, share: 0.9 };

export function diagnosisOf({ worked, wrong, ignored, misfired, cameUp, effect }: Observed): Diagnosis | undefined {
  if (effect?.verdict === 'harm' || (wrong >= TELLING && wrong > worked)) return 'wrong';
  if (ignored >= TELLING && ignored > worked) return 'ignored';
  return misfired >= MISFIRES.sessions && misfired >= MISFIRES.share * (misfired + cameUp) ? 'misfiring' : undefined;
}

/** In points of a chance: "-12 points (90%: -20 to -4)". */
export function describeEffect({ estimate, low, high }: Effect, unit = 'points', scale = 100): string {
  const signed = (value: number): string =>
    `${value > 0 ? '+' : ''}${Number((value * scale).toFixed(Math.abs(value * scale) < 10 && scale === 1 ? 2 : 0))}`;
  return `${signed(estimate)} ${unit} (90%: ${signed(low)} to ${signed(high)})`;
}
