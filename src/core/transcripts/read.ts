import { hashOf } from '../text/hash';
import { isObject, parseJson } from '../text/json';
import { printable } from '../text/phrases';
import { Problem } from '../text/problem';
import { redact, withoutTokens } from '../text/redact';
import { decoder, detect, HEAD_BYTES, type Detected } from './detect';
import { MAX_DOCUMENT_BYTES, megabytes } from './limits';
import type { LineReader, Reader, RecordReader } from './reader';
import { READERS } from './readers';
import type { Session, SessionHeader } from './session';
import { SessionLog, type LogState, type WantsText } from './sessionLog';
import { sessionNamer } from './sessionId';
import { readLines, withSource, type Input, type Source } from './source';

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
  /** Runs before the first line, with whether the cursor could be used, and a way to name the session on the way. */
  onStart?(resumed: boolean, idOf: (header: SessionHeader) => string): void;
  /** Runs after each finished line. It may consume the oldest steps and drop them from the log. */
  onProgress?(log: SessionLog): void;
}

const MAX_JOINED_RECORDS = 16;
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
    const resumed = await resume(source, options.cursor);
    const found: Detected = resumed ?? (await detect(source));
    const log = new SessionLog(resumed?.cursor.state ?? emptyState(found.reader), options.wantsText);
    const idOf = sessionNamer(source, found.reader);
    options.onStart?.(Boolean(resumed), idOf);
    let cursor: Cursor | undefined;
    if ('document' in found) found.reader.read(found.document, log);
    else cursor = await stream(source, found.reader, log, resumed?.cursor.offset ?? 0, options);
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
  const resumable = reader.resumable ?? true;
  if (!resumable && source.size > MAX_DOCUMENT_BYTES) {
    throw new Problem(`it is over ${megabytes(MAX_DOCUMENT_BYTES)}, and its format can't be streamed`);
  }
  const onLine = (line: Buffer): void => {
    feed(reader, line, log);
    if (resumable) options.onProgress?.(log);
  };
  const { offset, unfinished } = await readLines(source, start, onLine, options);
  // Formats with no id of their own must not be fixed as plain text before their first lines are all there.
  const settled = resumable && (reader.kind === 'records' || offset > CHECKSUM_BYTES);
  const provisional = settled && (unfinished.length > 0 || reader.end !== undefined);
  const state = provisional ? structuredClone(log.state) : log.state;
  const cursor = settled && { offset, checksum: checksum(source, offset), state: withCleanMemory(state) };
  if (unfinished.length) feed(reader, unfinished, log);
  reader.end?.(log);
  return cursor || undefined;
}

function feed(reader: RecordReader | LineReader, line: Buffer, log: SessionLog): void {
  const first = ++log.state.line === 1;
  if (reader.kind === 'lines') {
    const text = decoder.decode(line.subarray(0, TEXT_LINE_BYTES)).replace(/\r+$/, '');
    // A progress bar redraws its line; only the last drawing was left on the screen.
    return reader.read(printable(text.slice(text.lastIndexOf('\r') + 1)), log);
  }
  const json = first ? decoder.decode(line) : reader.narrow ? reader.narrow(line) : line.toString();
  if (!json) return;
  const record = parseJson(json);
  for (const each of record === undefined ? salvage(line) : [record]) if (isObject(each)) reader.read(each, log);
}

/** For a line that a shortcut cut in the wrong place, or in which two writers left no line break between records. */
function salvage(line: Buffer): unknown[] {
  const text = decoder.decode(line);
  const whole = parseJson(text);
  return whole === undefined ? text.split(/(?<=\})(?=\{")/, MAX_JOINED_RECORDS).map(parseJson) : [whole];
}

async function resume(
  source: Source,
  cursor?: Cursor,
): Promise<{ reader: RecordReader | LineReader; cursor: Cursor } | undefined> {
  const reader = READERS.filter((each) => each.kind !== 'document').find(
    ({ format }) => format === cursor?.state.header.format,
  );
  if (!cursor || !reader || cursor.offset > source.size) return undefined;
  // What was taken for plain text may since have shown its format.
  if (reader.kind === 'lines' && cursor.offset < HEAD_BYTES && (await detect(source)).reader !== reader)
    return undefined;
  return cursor.checksum === checksum(source, cursor.offset) ? { reader, cursor } : undefined;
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
