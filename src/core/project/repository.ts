// Git's layout, read from its files: starting git would cost more than most commands take.
import { existsSync, lstatSync, readdirSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { readIfPresent } from '../system/files';
import type { Repository } from '../transcripts/discovery';

export interface Checkout {
  /** The top of this checkout; the folder itself outside git. */
  top: string;
  /** The top of the main checkout, which all worktrees share. */
  main: string;
  /** The git folder that all worktrees share. */
  common?: string;
}

export function real(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return resolve(path);
  }
}

export function isWithin(path: string, folder: string): boolean {
  const rest = relative(folder, path);
  return rest !== '..' && !rest.startsWith(`..${sep}`) && !isAbsolute(rest);
}

/** Whether this path, which need not exist yet, is inside the folder and not among git's own files. Links are followed. */
export function staysWithin(path: string, folder: string): boolean {
  if (existsSync(path))
    return isWithin(real(path), folder) && !relative(folder, real(path)).toLowerCase().split(sep).includes('.git');
  return !lstatSync(path, { throwIfNoEntry: false }) && staysWithin(dirname(path), folder);
}

/** A repository of dotfiles in the home folder does not make every folder below it one project. */
function topOf(folder: string, home: string): string | undefined {
  for (let top = folder; ; top = dirname(top)) {
    if (top === home && top !== folder) return undefined;
    if (existsSync(join(top, '.git'))) return top;
    if (top === dirname(top)) return undefined;
  }
}

/** The path that a one-line pointer file holds, resolved from that file's folder. */
function pointer(file: string): string | undefined {
  const target = readIfPresent(file)
    ?.replace(/^gitdir: /, '')
    .trim();
  return target ? real(resolve(dirname(file), target)) : undefined;
}

export function checkoutAt(folder: string, home: string): Checkout {
  const top = topOf(folder, real(home));
  if (!top) return { top: folder, main: folder };
  const marker = join(top, '.git');
  const own = pointer(marker);
  // A worktree's git folder points back at it. Without that, the `.git` file could name any repository.
  const common = own && pointer(join(own, 'gitdir')) === marker ? pointer(join(own, 'commondir')) : undefined;
  if (!common) return { top, main: top, common: own ?? marker };
  return { top, common, main: basename(common) === '.git' ? dirname(common) : common };
}

export function repositoryOf({ top, main, common }: Checkout, home: string, alias: string): Repository {
  const registry = common && join(common, 'worktrees');
  const names = registry && existsSync(registry) ? readdirSync(registry) : [];
  const worktrees = names
    .flatMap((name) => pointer(join(registry ?? '', name, 'gitdir')) ?? [])
    .map((marker) => dirname(marker));
  // Agents record the path they were started in, which may run through a link.
  const linked = resolve(alias, relative(real(alias), top));
  const roots = [...new Set([top, main, ...worktrees, ...(real(linked) === top ? [linked] : [])])];
  const verdicts = new Map<string, boolean>();
  const judge = (folder: string): boolean => {
    if (!isAbsolute(folder) || !roots.some((root) => isWithin(folder, root) || isWithin(real(folder), root)))
      return false;
    // A clone inside this folder is another project. A submodule is part of this one.
    const inner = checkoutAt(real(folder), home).common;
    return !inner || (common !== undefined && isWithin(inner, common));
  };
  return { roots, owns: (folder) => verdicts.get(folder) ?? verdicts.set(folder, judge(folder)).get(folder) ?? false };
}
