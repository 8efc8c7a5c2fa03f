// The one model of a transcript. All text in it is already clipped, printable and free of secrets.

export type Outcome =
  | { kind: 'succeeded' }
  | { kind: 'failed'; exitCode?: number }
  | { kind: 'rejected'; by: 'user' | 'policy' } // the call never ran
  | { kind: 'cancelled' } // interrupted, or dropped because a parallel call failed
  | { kind: 'unknown' }; // the format records no result, or none has been written yet

export type Action = 'shell' | 'read' | 'search' | 'edit' | 'other';

interface Placed {
  /** Counts the steps of the transcript from 1. */
  index: number;
  /** Where it starts in the file; 1 where the file is one JSON document. */
  line: number;
  /** ISO 8601, UTC. */
  time?: string;
}

export interface Call extends Placed {
  type: 'call';
  /** The format's own id; empty where it has none. */
  id: string;
  tool: string;
  action: Action;
  /** Set when `action` is `shell`. */
  command?: string;
  /** The short scalar arguments of any other tool. */
  input?: Record<string, string>;
  cwd?: string;
  outcome: Outcome;
  /** The transcript itself marks an error or a non-zero exit. False for an error hidden behind `| tail`. */
  reportedError: boolean;
  output: string;
  /** The characters of the whole input and output, before clipping. */
  size: number;
  seconds?: number;
  /** The ids in any block of ours that came into the context since the call before. */
  afterTips?: string[];
}

export interface Message extends Placed {
  /** `prompt`: typed by a person. `reply` and `thought`: the agent's. `heading` and `prose`: parts of a write-up. */
  type: 'prompt' | 'reply' | 'thought' | 'heading' | 'prose';
  text: string;
}

export type Step = Call | Message;

export interface SessionHeader {
  /** The same in every copy and format of a session. A subagent's is its parent's, a slash, and its own. */
  id: string;
  /** The id that an export of it gets, where an export leaves out the session's own. */
  exportId?: string;
  format: string;
  /** The agent's name for people: "Claude Code". */
  agent: string;
  /** The folder it started in, from the transcript's own records. */
  cwd?: string;
  /** The first thing a person asked, or else the title. */
  task?: string;
  start?: string;
  end?: string;
  /** As the transcript reports them; input includes cached input. */
  tokens: { input: number; output: number };
  /** False where the format holds calls but never their results. */
  recordsResults: boolean;
  /** How many finished lines were not JSON, in a format where each should be. */
  damagedLines?: number;
}

export interface Session extends SessionHeader {
  steps: Step[];
}

export function isCall(step: Step): step is Call {
  return step.type === 'call';
}

/** A subagent's work belongs to the session that started it. */
export function rootSessionId(id: string): string {
  return id.split('/', 1)[0] ?? id;
}

/** What a call did, as typed or as the tool and its main argument. */
export function describeCall(call: Call): string {
  const [argument] = Object.entries(call.input ?? {})
    .sort(([a], [b]) => Number(/path|file|pattern/i.test(b)) - Number(/path|file|pattern/i.test(a)))
    .map(([, value]) => value);
  return call.command ?? (argument ? `${call.tool} ${argument}` : call.tool);
}
