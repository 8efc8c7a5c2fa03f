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
  // Most ids are UUIDs, and a hook then has none of the redactor's patterns to compile.
  if (!id || /^[\da-f]{8}(?:-[\da-f]{4}){4}[\da-f]{8}$/.test(id)) return id;
  if (MASKED.test(id)) return '';
  if (id.length > MAX_ID_LENGTH) return hashOf(id);
  return id.replace(/[^/]+/g, (part) => (redact(printable(part)) === part ? part : hashOf(part)));
}

/**
 * Gives a session's id, as far as it has been read: the one in its path or its content. A session with neither gets
 * one that stays the same while its file grows.
 */
export function sessionNamer(source: Source, reader: Reader): (header: SessionHeader) => string {
  const { name, path, size } = source;
  const text = printable(new TextDecoder().decode(source.read(0, path ? OPENING_BYTES : size))).trim();
  const opening = path ? (text.split('\n', 1)[0]?.trim() ?? '') : hashOf(text);
  const marksOf = ({ task = '' }: SessionHeader): string[] => {
    // A log that opens with its own date and time is known again wherever it is copied to.
    if (!path || (reader.kind === 'lines' && DATED.test(opening))) return [opening];
    // A document is rewritten from its first byte, so its opening may change.
    return [path, reader.kind === 'document' ? task : opening];
  };
  return (header) => {
    const fromPath = path && reader.idFromPath?.(path.replaceAll(sep, '/'), header.id);
    const recorded = (fromPath && safeId(fromPath)) || header.id;
    if (recorded) return recorded;
    const stem = redact(name)
      .replace(/\.[^.]*$/, '')
      .replace(/[^\p{L}\p{N}._-]+/gu, '-');
    return `${stem}-${hashOf(...marksOf(header)).slice(0, 10)}`;
  };
}
