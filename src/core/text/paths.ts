// Paths as transcripts spell them, whichever system they were written on.
import { posix } from 'node:path';
import type { Stage } from './shell';

/** One spelling for `D:\app`, `D:/app`, a URI's `/D:/app` and Git Bash's `/d/app`. */
export function slashed(path: string): string {
  return path
    .replaceAll('\\', '/')
    .replace(/^(?:\/\/\?)?\/(?=[A-Za-z]:)/, '')
    .replace(
      /^\/([a-z])(?=\/)|^([A-Za-z]):/,
      (_, bash?: string, drive?: string) => `${(bash ?? drive ?? '').toLowerCase()}:`,
    )
    .replace(/(?<=.)\/+$/, '');
}

/** The path from the top of the project, or undefined for one outside it. Worktrees kept inside count as the top. */
export function withinProject(path: string, root: string | undefined): string | undefined {
  const [inner, top] = [slashed(path), slashed(root ?? '')];
  // On a drive or a share, case makes no difference.
  const folded = (text: string): string => (/^(?:[a-z]:|\/\/)/.test(top) ? text.toLowerCase() : text);
  if (!top || !isUnder(folded(inner), folded(top))) return undefined;
  return inner.slice(top.length + 1).replace(/^(?:\.\w+\/)?\.?worktrees\/[^/]+\/?/, '') || '.';
}

/** Where each stage of a command line runs, from the top of the project, after any `cd` before it. */
export function foldersOf(stages: Stage[], cwd: string | undefined, root = '/project'): (string | undefined)[] {
  let folder = slashed(cwd ?? root);
  return stages.map(({ program, args }) => {
    const here = withinProject(folder, root);
    if (/^(?:cd|pushd|(?:Set|Push)-Location)$/i.test(program)) {
      const target = slashed(args.find((arg) => !/^(?:\/d|-(?:Literal)?Path)$/i.test(arg)) ?? '~');
      folder = /^(?:[/~$]|[a-z]:)/.test(target) ? target : posix.join(folder, target);
    }
    return here;
  });
}

export const isUnder = (path: string, folder: string): boolean => path === folder || path.startsWith(`${folder}/`);
