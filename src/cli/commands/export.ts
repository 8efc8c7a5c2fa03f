import { exportRules } from '../../agents/ruleFiles';
import { count } from '../../core/text/phrases';
import { print, shortPath, warn } from '../output';
import { here, wholeNumber } from '../store';

export async function run(
  target: string,
  ids: string[],
  options: { maxTokens: string; dryRun?: boolean; remove?: boolean },
): Promise<void> {
  const budget = wholeNumber('--max-tokens', options.maxTokens);
  const { path, block, tips, left, tokens, warning } = await exportRules(here(), target, { ...options, ids, budget });
  if (options.dryRun) print(block);
  else if (options.remove) print(`${shortPath(path)} holds no tips now.`);
  else print(`Wrote ${count(tips.length, 'tip')} (${count(tokens, 'token')}) to ${shortPath(path)}.`);
  if (left.length) warn(`${count(left.length, 'more tip')} would not fit the budget: ${left.join(' ')}`);
  if (warning) warn(`Warning: ${warning}`);
}
