import { searchTips } from '../../core/project/recall/recall';
import { describeHead, headsFor } from '../../core/project/topics/heads';
import { explain } from '../../core/recall/explain';
import { print, printJson, warn } from '../output';
import { filterFrom, here, loadTips, modelsFor, positive, tipJson, tipText, type FilterOptions } from '../store';

export async function run(
  task: string,
  options: FilterOptions & { top: string; json?: boolean; explain?: boolean; model?: boolean },
): Promise<void> {
  const project = here();
  const how = { filter: filterFrom(options), models: modelsFor(project, options), top: positive(options.top) };
  const { method, notes, results } = await searchTips(project, await loadTips(project), { task }, how);
  const shown = results.map(({ found, score, reasons }) => ({
    found,
    score,
    why: options.explain ? explain(reasons) : undefined,
  }));
  const isFiltered = Boolean(options.domain ?? options.category ?? options.priority);
  const topics = isFiltered
    ? []
    : headsFor(
        project,
        task,
        results.map(({ found }) => found.summary),
      );
  warn(...notes.map((note) => `Warning: ${note}`));
  if (options.json)
    printJson({
      method,
      ...(topics.length > 0 && { topics: topics.map(({ name, title, changes }) => ({ name, title, changes })) }),
      results: shown.map(({ found, score, why }) => ({ ...tipJson(found), score, why })),
    });
  else
    print(
      `Method: ${method}`,
      ...topics.map((head) => `Topic note: ${head.title} (${describeHead(head)}). See: tips history ${head.name}\n`),
      ...shown.map(({ found, score, why }) => tipText(found.tip, score, why)),
      !shown.length && 'No tip applies.',
    );
}
