import { resolve } from 'node:path';
import envPaths from 'env-paths';

/** `TIPS_HOME`: where this user's data is. */
export function homeOf(folder: string, { TIPS_HOME }: NodeJS.ProcessEnv): string {
  return TIPS_HOME ? resolve(folder, TIPS_HOME) : envPaths('trajectory-tips', { suffix: '' }).data;
}
