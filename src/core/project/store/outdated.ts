// A tip is outdated when a file or script that it cites was once seen in this project, and is now gone.
import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { ensurePrivateFolder, readIfPresent } from '../../system/files';
import { asObject, parseJson } from '../../text/json';
import type { Project } from '../project';
import { staysWithin } from '../repository';

type Place = Pick<Project, 'checkout' | 'state'>;

/** One citation a line. */
const seenPath = (project: Place): string => join(project.state, 'seen-1.txt');

function isThere({ checkout }: Place, citation: string): boolean {
  const [file = '', script] = citation.split('#');
  const path = join(checkout.top, file);
  if (!script) return existsSync(path);
  // A clone's `Makefile` can be a link to a private file, or to a device that never ends.
  const text = (staysWithin(path, checkout.top) && readIfPresent(path)) || '';
  if (file === 'package.json') return Object.hasOwn(asObject(asObject(parseJson(text.trimStart())).scripts), script);
  return new RegExp(`^(?:[\\w.-]+ +)*@?${script}(?: [^:\\n]*)?:`, 'm').test(text);
}

function readSeen(project: Place): Set<string> {
  return new Set(readIfPresent(seenPath(project))?.split('\n'));
}

/** Remembers which of these are there now. */
export function noteSeen(
  project: Project,
  citations: string[],
  seen = citations.length ? readSeen(project) : new Set<string>(),
): void {
  const found = [...new Set(citations)].filter((citation) => !seen.has(citation) && isThere(project, citation));
  if (!found.length) return;
  ensurePrivateFolder(project.state);
  appendFileSync(seenPath(project), `\n${found.join('\n')}`);
}

/** Gives a function that names what a tip's citations have lost, if anything. */
export function outdatedCheck(project: Place): (citations?: string[]) => string | undefined {
  let seen: Set<string> | undefined;
  return (citations = []) => {
    const gone = citations.find(
      (citation) => (seen ??= readSeen(project)).has(citation) && !isThere(project, citation),
    );
    return gone?.replace(/^(.+)#(.+)$/, 'the script $2 in $1');
  };
}
