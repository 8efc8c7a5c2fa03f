import { searchTips } from '../../core/project/recall';
import { print, printJson } from '../output';
import { filterFrom, loadTips, positive, tipJson, tipText, type FilterOptions } from '../store';

export async function run(task: string, options: FilterOptions & { top: string; json?: boolean }): Promise<void> {
  const { method, results } = searchTips(await loadTips(), { task }, filterFrom(options), positive(options.top));
  if (options.json) printJson({ method, results: results.map(({ found, score }) => ({ score, ...tipJson(found) })) });
  else
    print(
      `Method: ${method}`,
      ...results.map(({ found, score }) => tipText(found.tip, score)),
      !results.length && 'No tip applies.',
    );
}
