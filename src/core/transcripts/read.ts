import { hashOf } from '../text/hash';
import { printable } from '../text/phrases';
import { redact, withoutTokens } from '../text/redact';
import { detect, HEAD_BYTES } from './detect';
import type { DocumentReader, LineReader, PatchReader, Reader, RecordReader, Replay } from './reader';
import { READERS } from './readers';
import { recordsOn } from './records';
import type { Session, SessionHeader } from './session';
import { SessionLog, type LogState, type Overhear, type WantsText } from './sessionLog';
import { sessionNamer } from './sessionId';
import { decoder, readLines, withSource, type Input, type Source } from './source';

/** Where a read stopped. It is plain JSON with no secrets, and may be stored. */
export interface Cursor {
  offset: number;
  /** Of the bytes at the start and just before `offset`: it tells an append from a rewrite. */
  checksum: string;
  state: LogState;
}

export interface ReadOptions {
  signal?: AbortSignal;
  /** Goes on from here if the file has only grown since. */
  cursor?: Cursor;
  /** Cleaning text is a good part of the work, and can be spared for messages that won't be looked at. */
  wantsText?: WantsText;
  overhear?: Overhear;
  /** Runs before the first line, with whether the cursor could be used, and a way to name the session on the way. */
  onStart?(resumed: boolean, idOf: (header: SessionHeader) => string): void;
  /** Runs after each finished line. It may consume the oldest steps and drop them from the log. */
  onProgress?(log: SessionLog): void;
}

type Opened =
  | { reader: RecordReader | LineReader }
  | { reader: DocumentReader; document: unknown }
  | { reader: PatchReader; replay: Replay };

const CHECKSUM_BYTES = 1024;
/** A line of plain text is cut here: the rest is minified data, and would only slow the patterns. */
const TEXT_LINE_BYTES = 16 * 1024;

/** Throws a Problem that names the cause for a file that is no transcript. */
export async function readSession(input: Input, signal?: AbortSignal): Promise<Session> {
  return (await readTranscript(input, { signal })).session;
}

/** The session holds the steps that were not dropped. There is a cursor if the format can be resumed. */
export function readTranscript(input: Input, options: ReadOptions): Promise<{ session: Session; cursor?: Cursor }> {
  return withSource(input, async (source) => {
    const resumed = await resume(source, options);
    const found = resumed ?? (await open(source, options));
    const from = resumed && options.cursor;
    const log = new SessionLog(from?.state ?? emptyState(found.reader), options.wantsText, options.overhear);
    const idOf = sessionNamer(source, found.reader);
    options.onStart?.(Boolean(resumed), idOf);
    let cursor: Cursor | undefined;
    if ('document' in found) found.reader.read(found.document, log);
    else if ('replay' in found) cursor = play(source, found.replay, log, options);
    else cursor = await stream(source, found.reader, log, from?.offset ?? 0, options);
    const { header, steps } = log.state;
    // The cursor's header is left without a made-up id: a later line may still bring the real one.
    return { session: { ...header, id: idOf(header), steps }, cursor };
  });
}

async function stream(
  source: Source,
  reader: RecordReader | LineReader,
  log: SessionLog,
  start: number,
  options: ReadOptions,
): Promise<Cursor | undefined> {
  const onLine = (line: Buffer): void => {
    if (!feed(reader, line, log)) log.state.header.damagedLines = (log.state.header.damagedLines ?? 0) + 1;
    options.onProgress?.(log);
  };
  const { offset, unfinished } = await readLines(source, start, onLine, options);
  // Formats with no id of their own must not be fixed as plain text before their first lines are all there.
  const settled = reader.kind === 'records' || offset > CHECKSUM_BYTES;
  const provisional = settled && (unfinished.length > 0 || reader.end !== undefined);
  const state = provisional ? structuredClone(log.state) : log.state;
  const cursor = settled ? cursorAt(source, offset, state) : undefined;
  if (unfinished.length) feed(reader, unfinished, log);
  reader.end?.(log);
  return cursor;
}

function play(source: Source, replay: Replay, log: SessionLog, options: ReadOptions): Cursor | undefined {
  replay.settle(log, () => options.onProgress?.(log));
  const cursor = replay.offset === undefined ? undefined : cursorAt(source, replay.offset, structuredClone(log.state));
  replay.end(log);
  return cursor;
}

/** False for a line of JSON lines that holds no record. */
function feed(reader: RecordReader | LineReader, line: Buffer, log: SessionLog): boolean {
  const first = ++log.state.line === 1;
  if (reader.kind === 'lines') {
    // Text that was copied from a page has no-break spaces.
    const text = decoder.decode(line.subarray(0, TEXT_LINE_BYTES)).replace(/\r+$/, '').replaceAll('\u00a0', ' ');
    // A progress bar redraws its line; only the last drawing was left on the screen.
    reader.read(printable(text.slice(text.lastIndexOf('\r') + 1)), log);
    return true;
  }
  const json = first ? decoder.decode(line) : reader.narrow ? reader.narrow(line, log) : line.toString();
  if (!json) return true;
  const records = recordsOn(line, json);
  for (const record of records) reader.read(record, log);
  return records.length > 0 || !json.trim();
}

async function open(source: Source, { signal }: ReadOptions): Promise<Opened> {
  const found = await detect(source);
  if ('document' in found) return found;
  const { reader } = found;
  return reader.kind === 'patches' ? { reader, replay: await reader.replay(source, signal) } : { reader };
}

async function resume(source: Source, { cursor, signal }: ReadOptions): Promise<Opened | undefined> {
  const reader = READERS.filter((each) => each.kind !== 'document').find(
    ({ format }) => format === cursor?.state.header.format,
  );
  if (!cursor || !reader || cursor.offset > source.size) return undefined;
  // What was taken for plain text may since have shown its format.
  if (reader.kind === 'lines' && cursor.offset < HEAD_BYTES && (await detect(source)).reader !== reader)
    return undefined;
  if (cursor.checksum !== checksum(source, cursor.offset)) return undefined;
  if (reader.kind !== 'patches') return { reader };
  const replay = await reader.resume(source, cursor, signal);
  return replay && { reader, replay };
}

function cursorAt(source: Source, offset: number, state: LogState): Cursor {
  return { offset, checksum: checksum(source, offset), state: withCleanMemory(state) };
}

function checksum(source: Source, offset: number): string {
  const length = Math.min(offset, CHECKSUM_BYTES);
  const ends = [source.read(0, length), source.read(offset - length, length)];
  return hashOf(...ends.map((bytes) => bytes.toString('latin1')));
}

/** A reader's notes can hold raw text, such as the output of a command that is still running. */
function withCleanMemory(state: LogState): LogState {
  const json = JSON.stringify(state.memory, (name, value: unknown) =>
    // An id looks like a secret, and is needed whole to find its call again.
    typeof value === 'string' ? (/id$/i.test(name) ? withoutTokens : redact)(value) : value,
  );
  return { ...state, memory: JSON.parse(json) as LogState['memory'] };
}

function emptyState({ format, agent, recordsResults }: Reader): LogState {
  const header = { id: '', format, agent, tokens: { input: 0, output: 0 }, recordsResults: recordsResults ?? true };
  return { header, steps: [], stepCount: 0, line: 0, memory: {} };
}
