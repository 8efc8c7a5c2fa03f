import { basename, dirname, join } from 'node:path';
import { stampOf } from '../../system/files';
import { FolderWatch, RESCAN_MS } from '../../system/folderWatch';
import { INSTRUCTION_FILES, INSTRUCTION_FOLDERS } from '../learning/instructionFiles';
import type { Project } from '../project';

const SETTLE_MS = 60;
/** A folder's own stamp shows all but an edit in place. Looking at every file costs too much for an idle window. */
const FULL_LOOK_EVERY = 20;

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
  const stampsNow = (): string => [...whole, ...instructions].map(stampOf).join();
  let [ticks, stamps] = [0, stampsNow()];
  const timer = setInterval(() => {
    const before = stamps;
    stamps = stampsNow();
    if (stamps !== before || ++ticks % FULL_LOOK_EVERY === 0) check();
  }, RESCAN_MS);
  watch.only(folders);
  return () => {
    clearInterval(timer);
    clearTimeout(pending);
    watch.only([]);
  };
}
