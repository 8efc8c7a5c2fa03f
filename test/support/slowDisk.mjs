// Preloaded into a command: each read of a tip blocks for a while, and prints when the store's lock was last renewed.
import fs from 'node:fs';

const { readFileSync } = fs;

fs.readFileSync = (path, options) => {
  if (String(path).endsWith('.yaml')) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
    fs.writeSync(2, `${fs.statSync('.tips/.lock').mtimeMs}\n`);
  }
  return readFileSync(path, options);
};
