import { asObjects, isObject, parseJson, type JsonObject } from '../text/json';
import { printable } from '../text/phrases';
import { Problem } from '../text/problem';
import { checkNesting, MAX_DOCUMENT_BYTES, megabytes } from './limits';
import type { DocumentReader, LineReader, PatchReader, RecordReader } from './reader';
import { READERS } from './readers';
import { plainText } from './readers/plainText';
import { decoder, readLines, type Source } from './source';

type JsonLinesReader = RecordReader | PatchReader;
export type Detected = { reader: JsonLinesReader | LineReader } | { reader: DocumentReader; document: unknown };

export const HEAD_BYTES = 32 * 1024;
/** Bookkeeping can fill the first lines of a file. */
const HEAD_RECORDS = 200;
const OPENS_AS_JSON = /^\s*(?:\{\s*(?:["}]|$)|\[\s*(?:[{\]]|\[\s*[[{]|$))/;
/** One line before a document: a code fence, or what `opencode export` says on the line of the opening brace. */
const CAPTION = /^[^\n{[]*(?:\n(?=[{[])|(?=[{[]\r?\n))/;

/** Chooses a reader by content. Throws a Problem for what can't be a transcript. */
export async function detect(source: Source): Promise<Detected> {
  const bytes = source.read(0, HEAD_BYTES);
  if (bytes.includes(0)) throw new Problem('it is binary, or text in an encoding other than UTF-8');
  const head = decoder.decode(bytes);
  if (!head.trim() && source.size <= HEAD_BYTES) throw new Problem('it is empty');
  if (source.size <= HEAD_BYTES && head.trim().includes('\r') && !head.includes('\n')) {
    throw new Problem('its lines end in a bare carriage return; save it with LF or CRLF');
  }
  if (OPENS_AS_JSON.test(head)) return detectJson(source, head.trimStart().startsWith('['));
  const text = printable(head);
  const reader = READERS.filter((each) => each.kind === 'lines').find((each) => each.claims(text));
  if (reader) return { reader };
  // The end of a transcript, as `tail -c` cuts it, opens with half a record.
  const ofRecords = /\n\{"/.test(head) && (await detectRecords(source)).reader;
  if (ofRecords) return { reader: ofRecords };
  return (CAPTION.test(head) && detectCaptioned(source)) || { reader: plainText };
}

function detectCaptioned(source: Source): Detected | undefined {
  if (source.size > MAX_DOCUMENT_BYTES) return undefined;
  const text = decoder.decode(source.read(0, source.size)).replace(CAPTION, '').trimEnd();
  return claimDocument(parseJson(text.endsWith('```') ? text.slice(0, -3) : text));
}

async function detectRecords(source: Source): Promise<{ reader?: JsonLinesReader; records: number; lines: number }> {
  const readers = READERS.filter((each) => each.kind === 'records' || each.kind === 'patches');
  const records: JsonObject[] = [];
  let reader: JsonLinesReader | undefined;
  let lines = 0;
  const offer = (line: Buffer): boolean => {
    const text = decoder.decode(line);
    if (!text.trim()) return true;
    // The lines of an indented document are not records, even those that parse.
    const record = text.startsWith('{') ? parseJson(text) : undefined;
    if (isObject(record)) {
      records.push(record);
      reader = readers.find((each) => each.claims(records));
    }
    return !reader && ++lines < HEAD_RECORDS;
  };
  const { unfinished } = await readLines(source, 0, offer, { chunkBytes: HEAD_BYTES });
  offer(unfinished);
  return { reader, records: records.length, lines };
}

async function detectJson(source: Source, isArray: boolean): Promise<Detected> {
  // The items of an array can stand one to a line, and are still not records.
  const { reader, records, lines } = isArray ? { records: 0, lines: 0 } : await detectRecords(source);
  if (reader) return { reader };
  if (records > 1 && records >= lines / 2) throw new Problem('it is JSON lines, but not a transcript of a known agent');
  if (source.size > MAX_DOCUMENT_BYTES)
    throw new Problem(`it is one JSON value of over ${megabytes(MAX_DOCUMENT_BYTES)}`);
  const document = parseJson(decoder.decode(source.read(0, source.size)));
  if (document === undefined) {
    // A log can open with a line of JSON and go on in plain text.
    if (records && lines > 2) return { reader: plainText };
    throw new Problem('its JSON is cut off or malformed');
  }
  const claimed = claimDocument(document);
  if (!claimed) throw new Problem('it is JSON, but not a transcript of a known agent');
  return claimed;
}

function claimDocument(document: unknown): Detected | undefined {
  checkNesting(document);
  const reader =
    READERS.filter((each) => each.kind === 'document').find((each) => each.claims(document)) ??
    readerOfRecordsIn(document);
  return reader && { reader, document };
}

/** JSON lines that were gathered into one array, as `jq -s` does. */
function readerOfRecordsIn(document: unknown): DocumentReader | undefined {
  const records = asObjects(document);
  const reader = READERS.filter((each) => each.kind === 'records').find((each) =>
    each.claims(records.slice(0, HEAD_RECORDS)),
  );
  const read: DocumentReader['read'] = (_, log) => {
    for (const record of records) reader?.read(record, log);
    reader?.end?.(log);
  };
  return reader && { ...reader, kind: 'document', claims: () => true, read };
}
