import type { JsonObject } from '../text/json';
import type { LogState, SessionLog } from './sessionLog';
import type { Source } from './source';

interface Format {
  /** The name that `analyze` reports. */
  format: string;
  agent: string;
  /** Set to false where the format holds calls but never their results. */
  recordsResults?: false;
  /** For formats that keep the session id, or a part of it, in the file's path. The path has `/` on every system. */
  idFromPath?(path: string, recordedId: string): string | undefined;
}

/** A format that is read a line at a time, and can be picked up where the last read stopped. */
interface Streamed extends Format {
  /** Runs when the bytes so far are used up. What it adds is provisional: a later read resumes from before it. */
  end?(log: SessionLog): void;
}

/** One JSON object a line. */
export interface RecordReader extends Streamed {
  kind: 'records';
  /** Judges by the first records of the file. */
  claims(records: JsonObject[]): boolean;
  /** The part of a line that is worth parsing, as JSON, or nothing to skip the line. Only a shortcut. */
  narrow?(line: Buffer, log: SessionLog): string | undefined;
  read(record: JsonObject, log: SessionLog): void;
}

/** Plain text or Markdown. Lines come without their ending or escape sequences. */
export interface LineReader extends Streamed {
  kind: 'lines';
  claims(head: string): boolean;
  read(line: string, log: SessionLog): void;
}

/** One JSON value for the whole file. */
export interface DocumentReader extends Format {
  kind: 'document';
  claims(document: unknown): boolean;
  read(document: unknown, log: SessionLog): void;
}

/** One JSON object a line, where a line can change what any earlier one said. No step is known before the last. */
export interface PatchReader extends Format {
  kind: 'patches';
  claims(records: JsonObject[]): boolean;
  replay(source: Source, signal?: AbortSignal): Promise<Replay>;
  /** Goes on from an earlier read. Gives nothing if a new line changes a step that was settled then. */
  resume(source: Source, from: { offset: number; state: LogState }, signal?: AbortSignal): Promise<Replay | undefined>;
}

export interface Replay {
  /** Where a later read can go on from, if it can. */
  offset?: number;
  /** Writes the steps that are unlikely to change, and calls `onProgress` after every few. */
  settle(log: SessionLog, onProgress: () => void): void;
  /** Writes the rest. A later read resumes from before it. */
  end(log: SessionLog): void;
}

export type Reader = RecordReader | LineReader | DocumentReader | PatchReader;
