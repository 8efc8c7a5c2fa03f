import type { Advice } from './tip';

const SCRIPT = /\b(?:(?:npm|pnpm|yarn|bun) run|(make|just)) ([a-z][\w:-]*)/g;
const PATH = /(?<![\w/.~:@<-])(?:\.\/)?(\.?[\w-]+(?:[./][\w-]+)*\.[a-z]{1,5}|\.?[\w-]+(?:\/[\w.-]*\w)+)(?![\w/:>])/g;
/** What a build or an install makes comes and goes. */
const GENERATED = /(?:^|\/)(?:dist|build|out|target|coverage|tmp|node_modules|\.venv|\.env[\w.]*|\.git)(?:\/|$)|\.\./;

/** The files, and the scripts (`package.json#lint`), that a tip relies on. */
export function citationsOf({ content, trigger, steps, match }: Advice): string[] {
  // That a path is git-ignored stays true when nothing is there.
  if (match?.subcommand === 'add') return [];
  const text = [content, trigger, ...steps].join('\n').replace(/"[^"\n]*"/g, '');
  const scripts = [...text.matchAll(SCRIPT)].map(
    ([, runner, name]) => `${runner === 'make' ? 'Makefile' : runner ? 'justfile' : 'package.json'}#${name}`,
  );
  const paths = [...text.matchAll(PATH)].map(([, path = '']) => path).filter((path) => !GENERATED.test(path));
  return [...new Set([...scripts, ...paths])];
}

/** The files and folders of the project that a tip is about, given its citations. */
export function pathsOf({ match }: Advice, citations: string[] = []): string[] {
  // With a folder, a match's paths are what the shell is given there, and no place in the project.
  const matched = match?.folder ? [] : (match?.paths ?? []);
  return [...new Set([...matched, ...citations.filter((citation) => !citation.includes('#'))])];
}
