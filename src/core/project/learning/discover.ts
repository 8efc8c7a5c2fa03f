// Where this project's transcripts are: in the workspace, and in the agents' own folders.
import { statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { fdir } from 'fdir';
import picomatch from 'picomatch';
import { appendToLedger, readLedger } from '../../evidence/ledger';
import { readState, writeState } from '../../system/files';
import { commonestFirst } from '../../text/collections';
import { count, listOf } from '../../text/phrases';
import { findTranscripts, type FoundTranscript, type Repository } from '../../transcripts/discovery';
import { ledgerPath, type Project } from '../project';
import { real, repositoryOf } from '../repository';
import { readSettings } from '../settings';

/** Other people's code and build output: large, and never this project's sessions. */
const NOT_SEARCHED =
  /^(?:node_modules|\.git|\.hg|\.tips|\.venv|venv|__pycache__|\.tox|target|vendor|\.gradle|\.next|\.cache|\.vscode-test)$/;
const TRANSCRIPT_ENDINGS = /\.(?:jsonl?|log|md|txt|traj)$/i;

export interface WorkspaceSearch {
  files: string[];
  /** Those in which a new file would match, whether or not one is there yet. */
  folders: string[];
}

export function workspaceMatcher(project: Project): (path: string) => boolean {
  const root = real(project.folder);
  const matches = picomatch(readSettings(project).transcriptGlobs.filter(Boolean), { dot: true, nocase: true });
  return (path) => {
    const parts = relative(root, path).split(sep);
    return !parts.some((part) => part === '..' || NOT_SEARCHED.test(part)) && matches(parts.join('/'));
  };
}

function crawl(folder: string, keep: (path: string, isFolder: boolean) => boolean): Promise<string[]> {
  return new fdir({ excludeSymlinks: true })
    .withFullPaths()
    .withDirs()
    .exclude((name) => NOT_SEARCHED.test(name))
    .filter(keep)
    .crawl(folder)
    .withPromise();
}

export async function searchWorkspace(project: Project): Promise<WorkspaceSearch> {
  const matches = workspaceMatcher(project);
  const found = await crawl(real(project.folder), (path, isFolder) =>
    matches(isFolder ? join(path, 'session.jsonl') : path),
  );
  return {
    files: found.filter((path) => !path.endsWith(sep)).sort(),
    folders: found.filter((path) => path.endsWith(sep)).map((path) => path.slice(0, -1)),
  };
}

/** A folder stands for the files in it that could be transcripts. */
export async function expandFolders(paths: string[]): Promise<string[]> {
  const expand = async (path: string): Promise<string[]> =>
    statSync(path, { throwIfNoEntry: false })?.isDirectory()
      ? (await crawl(path, (file, isFolder) => !isFolder && TRANSCRIPT_ENDINGS.test(file))).sort()
      : [path];
  return (await Promise.all(paths.map(expand))).flat();
}

export function repositoryFor(project: Project): Repository {
  return repositoryOf(project.checkout, project.machine.home, project.folder);
}

const OWNERS_VERSION = 1;

/** Looks only at which folder each session ran in. Nothing is learnt until the user agrees. */
export async function searchAgentFolders(project: Project): Promise<{ found: FoundTranscript[]; seen: Set<string> }> {
  const cache = join(project.state, 'cache', `folders-${OWNERS_VERSION}.json`);
  const folders = readState<Record<string, string>>(cache, OWNERS_VERSION) ?? {};
  const before = JSON.stringify(folders);
  const found = await findTranscripts(repositoryFor(project), project.machine, folders);
  if (JSON.stringify(folders) !== before) writeState(cache, OWNERS_VERSION, folders);
  return { found, seen: new Set(Object.keys(folders).filter((path) => !folders[path]?.startsWith('no folder'))) };
}

/** "Found 143 sessions for this project from Claude Code and Codex." */
export function describeFound(found: FoundTranscript[]): string {
  const sessions = found.filter(({ subagent }) => !subagent).length || found.length;
  const agents = commonestFirst(found, ({ agent }) => agent).map(([{ agent }]) => agent);
  return `Found ${count(sessions, 'session')} for this project from ${listOf(agents)}.`;
}

const consentQuestion = (project: Project): string => `agent folders for ${project.checkout.main}`;

/** Undefined until the user has been asked. */
export function mayReadAgentFolders(project: Project): boolean | undefined {
  return readLedger(ledgerPath(project)).consents.get(consentQuestion(project));
}

export function allowAgentFolders(project: Project, granted: boolean): void {
  appendToLedger(ledgerPath(project), [{ type: 'consent', question: consentQuestion(project), granted }], new Date());
}
