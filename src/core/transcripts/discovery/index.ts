import { join } from 'node:path';
import { compareText, uniqueBy } from '../../text/collections';
import { AGENT_STORES, AIDER_HISTORY } from './agents';
import { filesUnder, isFolder, isLink, sizeOf } from './disk';
import type { Machine, Origin, Place, Repository } from './place';

export type { Machine, Repository } from './place';

export interface FoundTranscript {
  path: string;
  agent: string;
  subagent: boolean;
}

type Folders = Record<string, string>;

/** In the cache, with a size, for a file that names no folder. It is looked at again only once that size changes. */
const NO_FOLDER = 'no folder at size ';
/** In front of a path, the key of a second entry for a file that only its content shows to be a subagent's. */
const SUBAGENT = 'subagent:';

/**
 * This repository's transcripts, one for each session. `folders` is a cache for the caller to keep: it is filled in and
 * pruned, and gives the folder that the session ran in for each path found.
 */
export async function findTranscripts(
  repository: Repository,
  machine: Machine,
  folders: Folders,
): Promise<FoundTranscript[]> {
  const current: Folders = {};
  const found: FoundTranscript[] = [];
  for (const store of AGENT_STORES) {
    const files: OwnedFile[][] = [];
    for (const place of await store.places(machine, repository)) {
      files.push(await ownedFiles(place, repository, folders, current));
    }
    // Where an agent has changed its format, the old file stays beside the JSON lines that replace it.
    const newestFormatFirst = files.flat().sort((a, b) => Number(isJsonLines(b)) - Number(isJsonLines(a)));
    const sessions = uniqueBy(newestFormatFirst, (file) => file.session).sort((a, b) => compareText(a.path, b.path));
    for (const { path, subagent } of sessions) found.push({ path, agent: store.agent, subagent });
  }
  for (const key of Object.keys(folders)) if (!(key in current)) delete folders[key];
  Object.assign(folders, current);
  return found;
}

/** The existing folders under which this repository's sessions appear, to be watched recursively. */
export async function agentFolders(repository: Repository, machine: Machine): Promise<string[]> {
  const folders = new Set<string>();
  for (const store of AGENT_STORES) {
    for (const place of await store.places(machine, repository)) {
      if (place.watch === 'never' || !(await isFolder(place.folder))) continue;
      if (!place.watch || (await ownedFiles(place, repository, {}, {})).length) folders.add(place.folder);
    }
  }
  return [...folders];
}

/** Transcripts that can appear at the top of a checkout, which is too large to be watched with all below it. */
export function checkoutFiles({ roots }: Repository): string[] {
  return roots.map((root) => join(root, AIDER_HISTORY));
}

interface OwnedFile {
  path: string;
  session: string;
  subagent: boolean;
}

const isJsonLines = ({ path }: OwnedFile): boolean => path.endsWith('.jsonl');

async function ownedFiles(
  place: Place,
  repository: Repository,
  known: Folders,
  current: Folders,
): Promise<OwnedFile[]> {
  const owned: OwnedFile[] = [];
  // One file at a time: a first scan can meet more files than a process may have open.
  for (const name of await filesUnder(place.folder, place.depth)) {
    const match = place.files.exec(name);
    if (!match) continue;
    const path = join(place.folder, name);
    // What is in a checkout may have come with the clone, and a link there could name any file.
    if (repository.roots.includes(place.folder) && (await isLink(path))) continue;
    const origin = await originOf(path, place, known, current);
    if (!origin) continue;
    current[path] = origin.folder;
    if (origin.subagent) current[SUBAGENT + path] = origin.folder;
    const subagent = Boolean(origin.subagent || place.subagents?.test(name));
    if (repository.owns(origin.folder)) owned.push({ path, session: match[1] ?? path, subagent });
  }
  return owned;
}

async function originOf(
  path: string,
  { origin }: Place,
  known: Folders,
  current: Folders,
): Promise<Origin | undefined> {
  if (typeof origin === 'string') return { folder: origin };
  const folder = known[path];
  if (folder && !folder.startsWith(NO_FOLDER)) return { folder, subagent: SUBAGENT + path in known };
  current[path] = NO_FOLDER + (await sizeOf(path));
  return current[path] === folder ? undefined : origin(path);
}
