import { sep } from 'node:path';
import { hashOf } from '../text/hash';
import { printable } from '../text/phrases';
import { redact } from '../text/redact';
import type { Reader } from './reader';
import type { SessionHeader } from './session';
import type { Source } from './source';

const MAX_ID_LENGTH = 200;
const OPENING_BYTES = 1024;
/** What a tool that masks secrets leaves in place of an id, the same in every file. */
const MASKED = /^\[?[A-Z_]{8,}\]?$/;
const DATED = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d/;

/** An id as we may keep it. One that looks like a secret is hashed: masking would make all such ids the same. */
export function safeId(id: string): string {
  if (MASKED.test(id)) return '';
  if (id.length > MAX_ID_LENGTH) return hashOf(id);
  return id.replace(/[^/]+/g, (part) => (redact(printable(part)) === part ? part : hashOf(part)));
}

/** The id from the path or the content. A session with neither gets one that stays the same while its file grows. */
export async function sessionIdOf(source: Source, reader: Reader, header: SessionHeader): Promise<string> {
  const fromPath = source.path && reader.idFromPath?.(source.path.replaceAll(sep, '/'), header.id);
  const recorded = (fromPath && safeId(fromPath)) || header.id;
  if (recorded) return recorded;
  const stem = redact(source.name)
    .replace(/\.[^.]*$/, '')
    .replace(/[^\p{L}\p{N}._-]+/gu, '-');
  return `${stem}-${hashOf(...(await marksOf(source, reader, header))).slice(0, 10)}`;
}

async function marksOf(source: Source, reader: Reader, { task = '' }: SessionHeader): Promise<string[]> {
  const textOf = async (length: number): Promise<string> =>
    printable(new TextDecoder().decode(await source.read(0, length))).trim();
  if (!source.path) return [await textOf(source.size)];
  // A document is rewritten from its first byte, so its opening may change.
  if (reader.kind === 'document') return [source.path, task];
  const opening = (await textOf(OPENING_BYTES)).split('\n', 1)[0]?.trim() ?? '';
  // A log that opens with its own date and time is known again wherever it is copied to.
  return reader.kind === 'lines' && DATED.test(opening) ? [opening] : [source.path, opening];
}
