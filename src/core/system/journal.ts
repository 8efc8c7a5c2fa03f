// Files of JSON lines that are only appended to. Many processes can write one at once, with no lock.
import { appendFileSync, closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs';
import { dirname } from 'node:path';
import { ensurePrivateFolder, newerFormat } from './files';
import { sealed, unsealed } from './seal';

export function appendToJournal(path: string, version: number, records: object[], { flush = false } = {}): void {
  if (!records.length) return;
  if (!existsSync(path)) ensurePrivateFolder(dirname(path));
  const lines = records.map((record) => sealed(JSON.stringify({ version, ...record })));
  // The opening line break parts these records from half a line that a killed writer may have left.
  try {
    appendFileSync(path, `\n${lines.join('\n')}`, { flush, mode: 0o600 });
  } catch (error) {
    // The error of a write, unlike that of an open, names no file.
    throw Object.assign(error as Error, { path });
  }
}

/** The records in the last `limit` bytes. Damaged lines are passed over, and a newer version is refused. */
export function readJournal<T>(path: string, version: number, limit = Infinity): T[] {
  const records: T[] = [];
  for (const line of readPart(path, -limit).toString().split('\n')) {
    const record = line.startsWith('{') ? unsealed(line) : undefined;
    if (typeof record?.version !== 'number') continue;
    if (record.version > version) throw newerFormat(path);
    records.push(record as T);
  }
  return records;
}

/** Up to `length` bytes from `start`, which counts from the end if it is negative. None where there is no file. */
export function readPart(path: string, start: number, length = Infinity): Buffer {
  if (!existsSync(path)) return Buffer.alloc(0);
  const file = openSync(path, 'r');
  try {
    const { size } = fstatSync(file);
    const from = start < 0 ? Math.max(0, size + start) : start;
    const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(length, size - from)));
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, from));
  } finally {
    closeSync(file);
  }
}
