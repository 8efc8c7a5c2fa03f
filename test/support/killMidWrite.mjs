// Preloaded into a command: halfway through its first write to a path that has `KILL_AT` in it, the process is killed.
import fs from 'node:fs';

const { writeFileSync } = fs;

fs.writeFileSync = (path, data, options) => {
  if (!String(path).includes(process.env.KILL_AT)) return writeFileSync(path, data, options);
  writeFileSync(path, data.slice(0, data.length >> 1), options);
  process.kill(process.pid, 'SIGKILL');
};
