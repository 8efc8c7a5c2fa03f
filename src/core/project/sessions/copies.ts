// Resuming or forking a session can copy its history into a new file, under a new id. What is repeated counts once.
import type { Tally } from '../../learning/analysis/outcome';
import { compareText, groupBy } from '../../text/collections';
import { rootSessionId } from '../../transcripts/session';
import { callNames, withoutCalls, withPart, type Marked } from './callMarks';
import type { Transcript } from './history';

export interface CountedSession {
  key: string;
  transcript: Transcript;
  /** Without the calls that an earlier session holds too. */
  tally: Tally;
}

export interface CountedSessions {
  sessions: CountedSession[];
  /** The id of the session that holds all of this one: its own, unless it went on under another. */
  heirOf: (id: string) => string;
  /** The id of the session that started this subagent, through any others. A session's is its own. */
  rootOf: (id: string) => string;
}

interface SessionFile extends Marked {
  key: string;
  transcript: Transcript;
  id: string;
}

interface Copy extends SessionFile {
  names: string[];
}

/** A subagent can start with its parent's history, and the calls are still the parent's. */
const parentsFirst = (a: SessionFile, b: SessionFile): number =>
  Number(a.id.includes('/')) - Number(b.id.includes('/'));
const byName = (a: SessionFile, b: SessionFile): number => compareText(a.id, b.id) || compareText(a.key, b.key);

const fullestFirst = (a: SessionFile, b: SessionFile): number =>
  parentsFirst(a, b) ||
  b.tally.calls - a.tally.calls ||
  compareText(b.transcript.header.end ?? '', a.transcript.header.end ?? '') ||
  byName(a, b);

const oldestFirst = (a: SessionFile, b: SessionFile): number =>
  parentsFirst(a, b) || compareText(a.transcript.header.start ?? '', b.transcript.header.start ?? '') || byName(a, b);

/**
 * A transcript whose every call is in a fuller one is no session of its own. Two that part ways are two sessions, and
 * the older has the calls that they share. The order of the entries makes no difference.
 */
export function countOnce(entries: [key: string, transcript: Transcript][]): CountedSessions {
  const files = entries.map(([key, transcript]): SessionFile => {
    const { header, tally, marks } = transcript;
    return { key, transcript, id: header.id, tally, marks };
  });
  // Files with one id are one session, which can have been saved in parts.
  const copies = [...groupBy(files.sort(fullestFirst), ({ id }) => id).values()]
    .map((parts) => parts.reduce((whole, part) => ({ ...whole, ...withPart(whole, part) })))
    .map((file): Copy => ({ ...file, names: callNames(file.marks) }))
    .sort(fullestFirst);
  const heirs = new Map<string, string>();
  const overlapping = new Set<Copy>();
  for (const { copy, repeated, holders } of repeatsIn(copies)) {
    const heir = holders.at(-1);
    if (heir && repeated.length === copy.tally.calls) heirs.set(copy.id, heir.id);
    else if (heir) for (const each of [copy, ...holders]) overlapping.add(each);
  }
  const shared = new Map(repeatsIn([...overlapping].sort(oldestFirst)).map(({ copy, repeated }) => [copy, repeated]));
  const sessions = copies
    .filter(({ id }) => !heirs.has(id))
    .map((copy): CountedSession => {
      const { key, transcript } = copy;
      return { key, transcript, tally: withoutCalls(copy, shared.get(copy) ?? []) };
    });
  const heirOf = (id: string): string => heirs.get(id) ?? id;
  const starterOf = startersOf(copies.map(({ id }) => id));
  return { sessions, heirOf, rootOf: (id) => heirOf(starterOf(id)) };
}

/** In Codex and OpenCode a subagent names only its parent, which may be a subagent too. */
function startersOf(ids: string[]): (id: string) => string {
  const parents = new Map(ids.map((id) => id.split('/')).flatMap(([parent, own]) => (own ? [[own, parent]] : [])));
  return (id) => {
    // A set is visited as it grows, and ends a cycle.
    const line = new Set([rootSessionId(id)]);
    for (const each of line) line.add(parents.get(each) ?? each);
    return [...line].at(-1) ?? id;
  };
}

/** Subagents count with the session that started them. */
export function sessionTotal({ sessions, rootOf }: CountedSessions): number {
  return new Set(sessions.map(({ transcript }) => rootOf(transcript.header.id))).size;
}

/** For each copy, the positions of the calls that one before it in the list holds, and which one that is. */
function repeatsIn(copies: Copy[]): { copy: Copy; repeated: number[]; holders: Copy[] }[] {
  const holderOf = new Map<string, Copy>();
  return copies.map((copy) => {
    const repeated: number[] = [];
    const holders: Copy[] = [];
    copy.names.forEach((name, position) => {
      const holder = holderOf.get(name);
      if (!holder) holderOf.set(name, copy);
      else if (holder !== copy) {
        repeated.push(position);
        holders.push(holder);
      }
    });
    return { copy, repeated, holders };
  });
}
