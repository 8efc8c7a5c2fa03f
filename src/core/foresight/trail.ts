// A past session, cut down to what is needed to replay it. It is kept after the agent has deleted the transcript.
import { weaklyMemoised } from '../text/memo';
import { oneLine } from '../text/phrases';
import type { Outcome } from '../transcripts/session';
import { moveOf, namesOf, type Move, type Planned } from './move';

export interface PastCall extends Planned {
  step: number;
  time: string;
  /** `unknown` also where a part of the command may have failed unseen. */
  result: Outcome['kind'];
  /** The ids of tips that came into the context since the call before. */
  afterTips?: string[];
  /** For a failure that a person would want to hear of, or a call that a rule drew a lesson from. */
  evidence?: string;
  failure?: {
    error: string;
    /** The call was at fault, and not the code that it checked. */
    mistake: boolean;
    /** From it up to the call that put it right. */
    lostCalls: number;
    lostTokens: number;
  };
}

export interface Trail {
  session: string;
  agent: string;
  /** The folder that it started in. */
  root?: string;
  task?: string;
  start: string;
  end: string;
  endedBadly: boolean;
  calls: PastCall[];
}

export interface Played extends PastCall {
  move: Move;
  names: string[];
}

/** The calls, parsed. */
export const playedIn = weaklyMemoised(({ calls, root }: Trail): Played[] =>
  calls.map((call) => {
    const move = moveOf(call, root);
    return { ...call, move, names: namesOf(move) };
  }),
);

/** One line, for a model that is asked about it. */
export function describePastCall({ tool, command, input, result, failure }: PastCall): string {
  const what = oneLine(command ?? [tool, ...Object.values(input ?? {})].join(' '), 160);
  return `${what} → ${failure ? `FAILED: ${failure.error}` : result}`;
}
