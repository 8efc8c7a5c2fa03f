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
