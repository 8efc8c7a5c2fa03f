// `local/` is ignored by git, so `git clean` deletes it. A copy in TIPS_HOME brings it back.
import { cpSync, existsSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ensurePrivateFolder, writeAtomically } from '../../system/files';
import { errorCode } from '../../text/problem';
import { ensureFolder, linkTo, listFiles, listTipFiles } from '../../tips/files';
import type { Project } from '../project';

const copyOf = (project: Project): string => join(project.state, 'local');

export const NOTE_FILE = /^[^.].*\.md$/;

/** The tips, and the notes, which can hold a person's own text. */
const filesIn = (folder: string): string[] => [...listTipFiles(folder), ...listFiles(join(folder, 'notes'), NOTE_FILE)];

export function ensureLocalFolder({ local }: Project, folder = local): void {
  ensureFolder(dirname(local));
  ensureFolder(folder);
  // An empty one, left by a full disk, would let private tips be committed.
  if (!existsSync(join(folder, '.gitignore'))) writeAtomically(join(folder, '.gitignore'), '*\n');
}

export function localHasVanished(project: Project): boolean {
  return !existsSync(project.local) && filesIn(copyOf(project)).length > 0;
}

/** Needs the store's lock. */
export function restoreLocal(project: Project): void {
  if (!localHasVanished(project)) return;
  // Built aside and renamed: a half-restored folder would be taken for the truth, and the copy pruned to match.
  const draft = `${project.local}.restoring`;
  rmSync(draft, { recursive: true, force: true });
  ensureLocalFolder(project, draft);
  cpSync(copyOf(project), draft, { recursive: true });
  renameSync(draft, project.local);
}

/** Brings the copy up to date, where there is room. The change itself has been made, and must not be reported as failed. */
export function copyLocal(project: Project): void {
  try {
    mirror(project);
  } catch (error) {
    if (!errorCode(error)) throw error;
  }
}

/** A single file that is gone was deleted on purpose. */
function mirror(project: Project): void {
  const marker = join(project.local, '.gitignore');
  if (!existsSync(marker) || linkTo(join(project.local, 'notes'))) return;
  const copy = copyOf(project);
  ensurePrivateFolder(copy);
  const paths = filesIn(project.local);
  const nameOf = (path: string): string => path.slice(project.local.length + 1);
  for (const path of paths) {
    const target = join(copy, nameOf(path));
    const changed = statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0;
    if (changed < (statSync(target, { throwIfNoEntry: false })?.mtimeMs ?? 1)) continue;
    ensurePrivateFolder(dirname(target));
    writeAtomically(target, readFileSync(path), { flush: false });
  }
  const names = new Set(paths.map(nameOf));
  // `git clean` removes the marker too, so a folder that is on its way out is not mistaken for deletions.
  if (!existsSync(marker)) return;
  for (const path of filesIn(copy)) if (!names.has(path.slice(copy.length + 1))) rmSync(path, { force: true });
}
