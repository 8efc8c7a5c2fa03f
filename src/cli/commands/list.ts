import { filterTips } from '../../core/project/recall/recall';
import { groupBy } from '../../core/text/collections';
import { Problem } from '../../core/text/problem';
import { printJson, printLines, warn } from '../output';
import { filterFrom, loadTips, tipJson, tipText, type FilterOptions } from '../store';

export async function run(
  options: FilterOptions & { status?: string; since?: string; stats?: boolean; json?: boolean },
): Promise<void> {
  const filter = {
    ...filterFrom(options),
    status: options.status,
    since: options.since && isoDate(options.since),
  };
  const catalog = await loadTips();
  const tips = filterTips(catalog.tips, filter);
  const countBy = (field: 'category' | 'domain'): object =>
    Object.fromEntries(
      [...groupBy(tips, ({ summary }) => summary[field])].map(([name, group]) => [name, group.length]),
    );
  if (options.stats) printJson({ total: tips.length, byCategory: countBy('category'), byDomain: countBy('domain') });
  else if (options.json) printJson(tips.map(tipJson));
  else printLines([...tips.map(({ tip }) => tipText(tip)), `Total: ${tips.length}`]);
  if (!catalog.tips.length && !options.json && !options.stats)
    warn('No tips yet. "tips scan" learns from your sessions, and "tips seed" adds a few starter tips.');
}

function isoDate(text: string): string {
  const time = Date.parse(text);
  if (Number.isNaN(time) || /^\d\d?[./-]/.test(text))
    throw new Problem(`--since must be a date with the year first, such as 2027-01-31; found "${text}".`);
  return new Date(time).toISOString();
}
