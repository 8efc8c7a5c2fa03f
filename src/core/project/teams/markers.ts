// The versions of a file that git could not merge.

export interface Versions {
  /** Empty where both sides added the file. */
  base: string;
  ours: string;
  theirs: string;
}

export const hasMarkers = (text: string): boolean => /^<{7} /m.test(text);

const MARKER = /^([<|=>])\1{6}(?: |\r?$)/m;

/** Each version as the markers give it. Undefined where they don't pair up. */
export function sidesOf(text: string): Versions | undefined {
  const sides = { base: '', ours: '', theirs: '' };
  const order = {
    '<': ['ours', 'all'],
    '|': ['base', 'ours'],
    '=': ['theirs', 'ours', 'base'],
    '>': ['all', 'theirs'],
  };
  let [part, hasBase] = ['all', false];
  for (const line of text.split(/(?<=\n)/)) {
    const marker = MARKER.exec(line)?.[1] as keyof typeof order | undefined;
    const [next = part, ...after] = marker ? order[marker] : [];
    if (marker && !after.includes(part)) return undefined;
    part = next;
    hasBase ||= part === 'base';
    for (const side of ['base', 'ours', 'theirs'] as const)
      if (!marker && [side, 'all'].includes(part)) sides[side] += line;
  }
  return part === 'all' ? { ...sides, base: hasBase ? sides.base : '' } : undefined;
}
