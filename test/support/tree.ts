import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';

/** Every folder and file below this one, by its relative path, with each file's text. Links are not followed. */
export function treeOf(top, folder = top) {
  return Object.assign(
    {},
    ...readdirSync(folder, { withFileTypes: true }).map((entry) => {
      const path = join(folder, entry.name);
      const own = { [relative(top, path)]: entry.isFile() ? readFileSync(path, 'utf8') : null };
      return entry.isDirectory() ? { ...own, ...treeOf(top, path) } : own;
    }),
  );
}
