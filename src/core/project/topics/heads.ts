// The little that a search needs of the notes. With no notes, it costs one look for a file.
import { namedIn } from '../../notes/naming';
import { readState, writeState } from '../../system/files';
import { count } from '../../text/phrases';
import type { Project } from '../project';
import { topicState } from './places';

export interface Head {
  name: string;
  title: string;
  changes: number;
  /** Its tips in use, and the questions on which it has a position. */
  entries: number;
  /** The fingerprints of its current positions. */
  positions: string[];
}

const HEADS_VERSION = 1;
const MAX_FOUND = 3;

export function describeHead({ changes, entries }: Pick<Head, 'changes' | 'entries'>): string {
  return changes ? count(changes, 'change') : `${count(entries, 'entry', 'entries')}, no change recorded`;
}

export function saveHeads(project: Project, heads: Head[]): void {
  writeState(topicState(project, 'heads.json'), HEADS_VERSION, heads);
}

/** The topics that a text names, and those whose position is among the tips that were found for it. */
export function headsFor(project: Project, text: string, found: { fingerprint: string }[]): Head[] {
  const heads = readState<Head[]>(topicState(project, 'heads.json'), HEADS_VERSION);
  if (!heads) return [];
  const names = namedIn(text);
  const holds = ({ positions }: Head): boolean => found.some(({ fingerprint }) => positions.includes(fingerprint));
  // The note on one tip would only repeat it.
  const isNamed = ({ title, entries, positions }: Head): boolean =>
    (entries > 1 || positions.length > 0) && names(title);
  return [...new Set([...heads.filter(holds), ...heads.filter(isNamed)])].slice(0, MAX_FOUND);
}
