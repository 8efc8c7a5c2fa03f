import { spawnSync } from 'node:child_process';

/** What git prints, or undefined if it fails or is not there. The folder may be a stranger's, so its monitor is not run. */
export function git(cwd: string, env: NodeJS.ProcessEnv, ...args: string[]): string | undefined {
  const { status, stdout } = spawnSync('git', ['-c', 'core.fsmonitor=false', ...args], { cwd, env, encoding: 'utf8' });
  return status === 0 ? stdout : undefined;
}
