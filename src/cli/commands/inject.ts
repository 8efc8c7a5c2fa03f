import { composeBlock } from '../../core/project/recall/recall';
import { count } from '../../core/text/phrases';
import { print, warn } from '../output';
import { here, loadTips, modelsFor, positive } from '../store';

export async function run(
  task: string,
  options: { maxTokens: string; focus?: string; domain?: string; explain?: boolean; model?: boolean },
): Promise<void> {
  const project = here();
  const filter = { category: options.focus, domain: options.domain };
  const how = { filter, models: modelsFor(project, options), budget: positive(options.maxTokens) };
  const { text, entries, left, method, notes, why } = await composeBlock(
    project,
    await loadTips(project),
    { task },
    how,
  );
  warn(...notes.map((note) => `Warning: ${note}`));
  if (options.explain) warn(`Method: ${method}`, ...entries.map(({ tip }) => `${tip.id}: ${why[tip.id]}`));
  if (text) print(text.trimEnd());
  if (left.length) warn(`${count(left.length, text ? 'more tip' : 'tip')} would not fit the budget.`);
  else if (!text) warn('No tip applies.');
}
