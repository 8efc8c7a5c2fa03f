import { Problem } from '../text/problem';

const MB = 1024 * 1024;

/** The longest real lines, which hold pasted images, are a few megabytes. */
export const MAX_LINE_BYTES = 64 * MB;
/** A format that is one JSON value, or a patch log, can't be streamed. */
export const MAX_DOCUMENT_BYTES = 128 * MB;
/** Real transcripts nest about 30 deep. */
const MAX_NESTING = 500;

export function megabytes(bytes: number): string {
  return `${bytes / MB} MB`;
}

/** Refuses JSON nested past the limit, without recursion. */
export function checkNesting(value: unknown): void {
  let level = [value];
  for (let depth = 0; level.length; depth++) {
    if (depth > MAX_NESTING) throw new Problem(`its JSON is nested more than ${MAX_NESTING} deep`);
    const next: unknown[] = [];
    for (const parent of level) {
      for (const child of Object.values(parent ?? {})) if (typeof child === 'object' && child) next.push(child);
    }
    level = next;
  }
}
