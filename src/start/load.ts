// Compiling a bundle takes longer than most commands take to run, so V8's compiled code is kept between runs.
// Node 22 does this itself, with `module.enableCompileCache`.
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { stampOf, writeCache } from '../core/system/files';

/** The others are too large to gain, or load ES modules, which a script can't. */
const COMPILED = /^\.\/(?:[\w-]+|vendor\/yaml)\.js$/;
/** Each takes a tenth of Node's own start to load, and most runs never call it. */
const DEFERRED = /^(?:node:)?(?:crypto|child_process)$/;

const load: (name: string) => unknown = require;

/**
 * Runs a bundle beside this file. Only the functions that were called are compiled, so each `use` has its own cache.
 * Nothing is kept until `home` exists.
 */
export function runBundle(name: string, home: string, use: string): void {
  const modules = new Map<string, { exports: unknown }>();
  const requireBundle = (request: string): unknown => {
    if (DEFERRED.test(request)) return new Proxy({}, { get: (_, key) => (load(request) as never)[key] });
    if (!COMPILED.test(request)) return load(request);
    const known = modules.get(request);
    if (known) return known.exports;
    const [path, module] = [join(__dirname, request), { exports: {} }];
    modules.set(request, module);
    const cache = join(home, 'cache', `${basename(path, '.js')}-${use.replace(/\W/g, '').slice(0, 20)}`);
    compiled(path, existsSync(home) ? cache : undefined)(module.exports, requireBundle, module, path, dirname(path));
    return module.exports;
  };
  requireBundle(`./${name}.js`);
}

function compiled(path: string, cache: string | undefined): (...args: unknown[]) => void {
  // V8 checks its own version and flags, but of the source only the length.
  const stamp = Buffer.from(`${stampOf(path)}\n`);
  const saved = cache && existsSync(cache) ? readFileSync(cache) : undefined;
  const cachedData = saved?.subarray(0, stamp.length).equals(stamp) ? saved.subarray(stamp.length) : undefined;
  const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(path, 'utf8')}\n})`;
  const script = new Script(source, { filename: path, cachedData });
  if (cache && (!cachedData || script.cachedDataRejected)) {
    process.on('exit', (code) => {
      try {
        if (!code) writeCache(cache, Buffer.concat([stamp, script.createCachedData()]));
      } catch {
        // On a full or read-only disk it is compiled each time.
      }
    });
  }
  return script.runInThisContext() as (...args: unknown[]) => void;
}
