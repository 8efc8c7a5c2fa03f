import { spawnSync } from 'node:child_process';
import { dirname } from 'node:path';

/**
 * What git prints, or undefined if it fails or is not there. `top` is the top of a checkout: a folder below it can be
 * laid out as a repository, with a stranger's settings, and those can name commands.
 */
export function git(top: string, env: NodeJS.ProcessEnv, ...args: string[]): string | undefined {
  // Windows looks for a program in the working folder first, so that is never the checkout.
  const options = { cwd: dirname(process.execPath), env, encoding: 'utf8' } as const;
  const { status, stdout } = spawnSync('git', ['-C', top, '-c', 'core.fsmonitor=false', ...args], options);
  return status === 0 ? stdout : undefined;
}
