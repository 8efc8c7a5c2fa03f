// A long command gives its result in pieces, and its exit code to a later call that polls it.
import type { Result } from '../../outcomes';
import type { SessionLog } from '../../sessionLog';
import { remember, take } from './recent';

export interface ShellResult extends Result {
  /** Set while the command is still running. */
  processId?: string;
}

interface Link {
  callId: string;
  processId: string;
}

const memoryOf = (log: SessionLog): { running: Link[]; polls: Link[] } =>
  log.memory(() => ({ running: [], polls: [] }), 'longCommands');

export function notePoll(callId: string, processId: string, log: SessionLog): void {
  remember(memoryOf(log).polls, { callId, processId });
}

/** The harness tells how a command ended. A poll may still bring the rest of its output, or none may follow. */
export function noteExit(processId: string, exitCode: number | undefined, log: SessionLog): void {
  const link = find(memoryOf(log).running, (each) => each.processId === processId);
  const started = link && log.findCall(link.callId);
  if (started && exitCode !== undefined) log.result(started, { output: started.output, exitCode });
}

/** Records a result. When a poll sees a command end, the outcome is the command's and not the poll's. */
export function settle(callId: string, { processId, ...result }: ShellResult, log: SessionLog): void {
  const { running, polls } = memoryOf(log);
  const poll = take(polls, (link) => link.callId === callId);
  if (!poll) {
    if (!processId) return log.result(callId, result);
    take(running, (link) => link.processId === processId);
    remember(running, { callId, processId });
    // An event may already have told how it ended.
    if (log.findCall(callId)?.outcome.kind === 'unknown')
      log.result(callId, { ...result, outcome: { kind: 'unknown' } });
    return;
  }
  const ended = !processId && result.exitCode !== undefined;
  const link = (ended ? take : find)(running, (each) => each.processId === poll.processId);
  const started = link && log.findCall(link.callId);
  if (!started || !(ended || processId)) return log.result(callId, result);
  const output = `${started.output}\n${result.output}`;
  if (ended) log.result(started, { ...result, output });
  else if (started.outcome.kind === 'unknown') log.result(started, { output, outcome: started.outcome });
  log.result(callId, { output: '', isError: false });
}

const find = (links: Link[], matches: (link: Link) => boolean): Link | undefined => links.find(matches);
