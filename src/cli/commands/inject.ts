import { composeBlock } from '../../core/project/recall';
import { count } from '../../core/text/phrases';
import { print, warn } from '../output';
import { here, loadTips, positive } from '../store';

export async function run(
  task: string,
  options: { maxTokens: string; focus?: string; domain?: string },
): Promise<void> {
  const project = here();
  const filter = { category: options.focus, domain: options.domain };
  const { text, left } = await composeBlock(
    project,
    await loadTips(project),
    { task },
    filter,
    positive(options.maxTokens),
  );
  if (text) print(text.trimEnd());
  if (left.length) warn(`${count(left.length, text ? 'more tip' : 'tip')} would not fit the budget.`);
  else if (!text) warn('No tip applies.');
}
