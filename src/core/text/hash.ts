import { createHash } from 'node:crypto';

/** A stable 64-bit name for the given parts, in hex. */
export function hashOf(...parts: string[]): string {
  return createHash('sha256').update(parts.join('\0')).digest('hex').slice(0, 16);
}
