import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

export const ROOT = resolve(__dirname, '../..');

const made = [];
process.on('exit', () => made.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** A new empty folder, removed when the run ends. */
export function tempFolder() {
  made.push(realpathSync(mkdtempSync(join(tmpdir(), 'tips-test-'))));
  return made.at(-1);
}

/** Writes a file, with its folders, and gives its path. */
export function put(folder, name, content) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

export const SHARED = process.env.TIPS_SHARED ?? resolve(ROOT, '../shared');

/** A path in the shared material, which is not part of this repository. Skips the test, saying so, without it. */
export function shared(test, path) {
  if (existsSync(join(SHARED, path))) return join(SHARED, path);
  console.log(`      skipped: there is no ${path} beside this checkout`);
  return test.skip();
}

const unpacked = new Map();

/** Unpacks one archive of the corpus, once a run, and gives the folder that holds its contents. */
export function unpack(test, archive) {
  const path = shared(test, `corpus/${archive}.tar.xz`);
  if (!unpacked.has(path)) {
    unpacked.set(path, tempFolder());
    execFileSync('tar', ['-xJf', path, '-C', unpacked.get(path)]);
  }
  return unpacked.get(path);
}
