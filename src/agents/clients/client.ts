import type { Answer } from '../../core/project/delivery/agentEvent';
import type { JsonObject } from '../../core/text/json';
import type { Machine } from '../../core/transcripts/discovery';
import type { Result } from '../../core/transcripts/outcomes';
import type { CallRecord } from '../../core/transcripts/sessionLog';

export type Moment = 'start' | 'prompt' | 'call' | 'result' | 'compaction' | 'stop' | 'end';

/** All that is particular to one agent: where its hooks are set, what they are sent, and what they may reply. */
export interface Client {
  /** As it is typed after `tips connect`. */
  name: string;
  title: string;

  /** Its settings file, from the top of the checkout. */
  file: string;
  /** Used in place of that file where git tracks it. */
  userFile?(machine: Machine): string;
  /** Fields that a new file must have. */
  preamble?: JsonObject;
  /** By the agent's own names. */
  events: Record<string, Moment>;
  /** One item of the list under `hooks.<event>`. */
  entry(command: string, event: string, windows: boolean): JsonObject;
  /** What the user must still do in the agent itself. */
  approval: string;

  /** Set for an agent that also runs the hooks in Claude Code's files. */
  isCaller?(payload: JsonObject): boolean;
  /** Its transcripts hold no results. */
  blind?: true;
  /** Where no event tells of a compaction: what it then writes to its transcript. */
  compactionMark?: string;
  callIn(payload: JsonObject): CallRecord;
  resultIn(payload: JsonObject): Result;
  /** The transcript of the context that the event is in, where that is not `transcript_path`. */
  transcriptOf?(payload: JsonObject): string | undefined;
  reply(event: string, answer: Answer): JsonObject;
  /** Marks the lines of its transcript that hold what a hook added. Unset where it is not known to record that. */
  injectionMark?: string;
}
