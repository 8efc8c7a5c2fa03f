// Preloaded into a command: the process is killed just before it renames or removes a tip file for the `KILL_AT`th time.
import fs from 'node:fs';

let steps = 0;

for (const name of ['renameSync', 'rmSync']) {
  const act = fs[name];
  fs[name] = (path, ...rest) => {
    if (/\.tips.*\.yaml/.test(path) && fs.existsSync(path) && ++steps === Number(process.env.KILL_AT))
      process.kill(process.pid, 'SIGKILL');
    return act(path, ...rest);
  };
}
