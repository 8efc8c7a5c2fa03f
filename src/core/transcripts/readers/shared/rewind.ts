// For formats in which a later line takes back the latest steps.
import type { SessionLog } from '../../sessionLog';

/** Whoever streams a file has judged the steps before the latest this many, and may have dropped them. */
export const REWIND_REACH = 40;

/** Keeps only the first `count` steps, and says so. If that is out of reach all stay: a part could lose a failure's fix. */
export function rewindTo(count: number, log: SessionLog): boolean {
  const { state } = log;
  const reached = log.memory(() => ({ furthest: 0 }), 'rewind');
  reached.furthest = Math.max(reached.furthest, state.stepCount);
  if (count < reached.furthest - REWIND_REACH) return false;
  state.steps = state.steps.filter(({ index }) => index <= count);
  state.stepCount = count;
  state.lastSaid = undefined;
  if (!count) state.header.task = undefined;
  return true;
}

/** The log still knows such a call by its id, and would take a new one with that id for a copy. */
export function wasTakenBack(id: string, log: SessionLog): boolean {
  const call = log.findCall(id);
  return call !== undefined && log.callAt(call.index) !== call;
}
