// The snapshot on disk: one line of JSON with what every command needs of every tip, and then the tips themselves,
// each parsed only when it is used.
import { readFileSync } from 'node:fs';
import { writeCache } from '../../system/files';
import { parseJson } from '../../text/json';
import type { Status, Tip } from '../../tips/tip';
import type { Fault } from '../../tips/yamlFormat';

/** What can be known of a tip without parsing it. */
export interface Summary {
  id: string;
  fingerprint: string;
  status: Status;
  category: string;
  domain: string;
  priority: string;
  created?: string;
  sessions: number;
  terms: string;
  /** The hash of the text that is embedded. */
  meaning: string;
  risk?: string;
  /** Its file says so. Whether this user has approved that is in the tip. */
  guard?: boolean;
  /** Its cluster, and whether the tip itself names one. */
  subtask?: string;
  ownSubtask?: boolean;
  /** See `citationsOf`. */
  cites?: string[];
}

export interface TipFile {
  path: string;
  stamp: number;
  faults: Fault[];
  /** Absent for a file that holds no usable tip. */
  summary?: Summary;
  /** The tip, or where its JSON is. */
  body?: Tip | { bytes: Buffer; start: number; end: number };
}

export function tipOf(file: TipFile): Tip {
  const { body } = file;
  if (body && !('id' in body)) file.body = JSON.parse(body.bytes.toString('utf8', body.start, body.end)) as Tip;
  return file.body as Tip;
}

const NO_FAULTS: Fault[] = [];

type Row = [path: string, stamp: number, length: number, faults: Fault[] | 0, summary?: Summary];

/** A missing or damaged snapshot is an empty one. */
export function readSnapshot(path: string, root: string): TipFile[] {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch {
    return [];
  }
  let end = bytes.indexOf('\n') + 1;
  const rows = parseJson(bytes.toString('latin1', 0, end)) as Row[] | undefined;
  const files = (Array.isArray(rows) ? rows : []).map((row): TipFile => {
    // Destructuring would make an iterator for each row, in code that runs too briefly to be optimised.
    const path = row[0].startsWith('+') ? root + row[0].slice(1) : row[0];
    const body = { bytes, start: end, end: (end += row[2]) };
    return { path, stamp: row[1], faults: row[3] || NO_FAULTS, summary: row[4], body };
  });
  return end === bytes.length ? files : [];
}

export function writeSnapshot(path: string, root: string, files: TipFile[]): void {
  const bodies = files.map(({ body }) =>
    !body
      ? Buffer.alloc(0)
      : 'id' in body
        ? Buffer.from(JSON.stringify(body))
        : body.bytes.subarray(body.start, body.end),
  );
  const rows = files.map(({ path: name, stamp, faults, summary }, i): Row => [
    name.startsWith(root) ? `+${name.slice(root.length)}` : name,
    stamp,
    bodies[i]?.length ?? 0,
    faults.length ? faults : 0,
    summary,
  ]);
  // Pure ASCII is decoded several times faster.
  const head = JSON.stringify(rows).replace(
    /[\u0080-\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  writeCache(path, Buffer.concat([Buffer.from(`${head}\n`), ...bodies]));
}
