import * as vscode from 'vscode';
import type { Filter } from '../core/project/recall/recall';
import { withoutIcons } from './messages';
import type { TipRow } from './worker/views';

const AXES = ['category', 'domain'] as const;

export type BlockFilter = Pick<Filter, (typeof AXES)[number]>;

export const describeFilter = (filter: BlockFilter): string => AXES.flatMap((axis) => filter[axis] ?? []).join(', ');

/** Changes one of the two. If nothing is picked, the filter stays as it was. */
export async function pickBlockFilter(rows: TipRow[], filter: BlockFilter): Promise<BlockFilter> {
  const active = rows.filter(({ status }) => status === 'active');
  const items = AXES.flatMap((axis) => [
    { label: axis, kind: vscode.QuickPickItemKind.Separator, change: {} },
    ...[undefined, ...[...new Set(active.map((row) => row[axis]))].sort()].map((value) => ({
      label: value === undefined ? `Any ${axis}` : withoutIcons(value),
      description: value === filter[axis] ? 'current' : undefined,
      change: { [axis]: value },
    })),
  ]);
  const picked = await vscode.window.showQuickPick(items, {
    title: 'Only One Category or Domain',
    placeHolder: 'The block will hold only such tips',
  });
  return { ...filter, ...picked?.change };
}
