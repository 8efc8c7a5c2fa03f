// One event of a running agent, in terms that are the same for all of them, and what it is told.
import type { Call, Message } from '../../transcripts/session';

export type Happening =
  /** `emptied`: after a compaction or a clearing, and not at the first start or on resuming. */
  | { kind: 'start'; emptied: boolean }
  | { kind: 'prompt'; step: Message }
  /** `call` comes before it runs. */
  | { kind: 'call' | 'result'; step: Call }
  /** The context is about to be compacted, and the agent will not say when that is done. */
  | { kind: 'compaction' | 'stop' | 'end' };

export type AgentEvent = Happening & {
  agent: string;
  session: string;
  subagent?: string;
  transcript?: string;
  /** The agent's transcripts hold no results, so we keep one. */
  blind?: boolean;
  /** For an agent that does not announce a compaction: what it then writes to its transcript. */
  compactionMark?: string;
};

export interface Answer {
  /** For the model. */
  context?: string;
  /** For the user. */
  message?: string;
  /** The call must not run, for this reason. */
  refusal?: string;
}
