// What our own hook writes down for an agent whose transcripts hold no results.
import { asObject, asString } from '../../text/json';
import type { RecordReader } from '../reader';
import type { Outcome, Step } from '../session';

export const RECORDING_VERSION = 1;

export interface Recorded {
  hookSession: string;
  agent: string;
  /** The top of the project. */
  root: string;
  time: string;
  step: Step;
}

const OUTCOMES = /^(?:succeeded|failed|rejected|cancelled)$/;

export const hookRecording: RecordReader = {
  kind: 'records',
  format: 'hook-recording',
  agent: 'An agent',
  claims: (records) => records.some((record) => 'hookSession' in record && 'step' in record),
  read({ hookSession, agent, root, time, step }, log) {
    const { type, text, id, tool, command, input, cwd, output, outcome } = asObject(step);
    log.identify({ id: asString(hookSession), agent: asString(agent) });
    log.at(time);
    log.in(root);
    if (type === 'prompt') return log.say(type, asString(text));
    const { kind } = asObject(outcome);
    const shell = typeof command === 'string' ? command : undefined;
    log.result(log.call({ id: asString(id), tool: asString(tool), command: shell, input, cwd: asString(cwd) }), {
      output: asString(output),
      isError: kind === 'failed',
      outcome: OUTCOMES.test(asString(kind)) ? (outcome as Outcome) : { kind: 'unknown' },
    });
  },
};
