import { basename, dirname, join } from 'node:path';
import { FolderWatch, RESCAN_MS } from '../system/folderWatch';
import { INSTRUCTION_FILES, INSTRUCTION_FOLDERS } from './instructionFiles';
import type { Project } from './project';

const SETTLE_MS = 60;

/** Calls back when the tips may have changed: by hand, by git, or in another window or a terminal. Gives a way to stop. */
export function watchStore(project: Project, onChange: () => void): () => void {
  const { store, local, state, checkout } = project;
  const instructions = [...INSTRUCTION_FILES, ...INSTRUCTION_FOLDERS].map((name) => join(checkout.top, name));
  const whole = [
    store,
    local,
    project.personal,
    dirname(local),
    state,
    join(local, 'notes'),
    ...INSTRUCTION_FOLDERS.map((name) => join(checkout.top, name)),
  ];
  // A parent is watched only for the making of one of ours.
  const folders = [...whole, ...[...whole, ...instructions].map((path) => dirname(path))];
  let pending: NodeJS.Timeout | undefined;
  const check = (): void => {
    pending = undefined;
    watch.only(folders);
    onChange();
  };
  const watch = new FolderWatch((path) => {
    const ours = folders.includes(path) || instructions.includes(path) || whole.includes(dirname(path));
    if (ours && !/lock(?:-gate)?$|^cache$/.test(basename(path))) pending ??= setTimeout(check, SETTLE_MS);
  });
  const timer = setInterval(check, RESCAN_MS);
  watch.only(folders);
  return () => {
    clearInterval(timer);
    clearTimeout(pending);
    watch.only([]);
  };
}
