// For formats whose results don't name their call, or not always.
import type { Call } from '../../session';
import type { SessionLog } from '../../sessionLog';
import { remember, take } from './recent';

const waitingIn = (log: SessionLog): number[] => log.memory<number[]>(() => [], 'awaited');

/** The calls of a new turn. Those of earlier turns that got no result never will. */
export function awaitResults(calls: Call[], log: SessionLog): void {
  const waiting = waitingIn(log);
  waiting.length = 0;
  for (const call of calls) remember(waiting, call.index);
}

/** The call that a result answers: the one with its id, or else the first that waits and fits. */
export function answered(log: SessionLog, id: string, fits: (call: Call) => boolean = () => true): Call | undefined {
  const waits = (matches: (call: Call) => boolean): Call | undefined =>
    log.callAt(
      take(waitingIn(log), (index) => {
        const call = log.callAt(index);
        return call !== undefined && matches(call);
      }),
    );
  return id ? (waits((call) => call.id === id) ?? log.findCall(id)) : waits(fits);
}
