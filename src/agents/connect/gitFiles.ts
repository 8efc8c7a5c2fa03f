// Keeping a settings file, which holds a path of this machine, out of commits.
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Project } from '../../core/project/project';
import { git } from '../../core/project/teams/git';
import { readIfPresent, writeAtomically } from '../../core/system/files';

/** Of a file from the top of the checkout. Without git, nothing is tracked. */
export function gitStatusOf({ checkout, machine }: Project, file: string): 'tracked' | 'ignored' | 'untracked' {
  const says = (...args: string[]): boolean => git(checkout.top, machine.env, ...args, '--', file) !== undefined;
  if (!checkout.common) return 'ignored';
  return says('ls-files', '--error-unmatch') ? 'tracked' : says('check-ignore', '-q') ? 'ignored' : 'untracked';
}

/** Adds a line to this clone's own list of ignored files, or takes it out. */
export function setExcluded(project: Project, line: string, excluded: boolean): void {
  setInfoLine(project, 'exclude', line, excluded);
}

export function setInfoLine({ checkout: { common } }: Project, file: string, line: string, present: boolean): void {
  if (!common) return;
  const path = join(common, 'info', file);
  const text = readIfPresent(path) ?? '';
  const lines = text.split('\n');
  if (lines.includes(line) === present) return;
  mkdirSync(dirname(path), { recursive: true });
  writeAtomically(
    path,
    present ? `${text.replace(/(?<=[^\n])$/, '\n')}${line}\n` : lines.filter((each) => each !== line).join('\n'),
  );
}
