import * as vscode from 'vscode';
import { logError, withoutIcons } from '../messages';
import type { Projects } from '../projects';
import type { TipRow } from '../worker/views';
import { describeRow, iconOf } from './look';
import type { TipNode } from './tree';

const SHOWN = 50;

/** A row that is no tip, and stands above them. */
export type Lead = vscode.QuickPickItem & { onPick(): unknown };

/** Searches the tips of every project as the user types. Throws a CancellationError if none is picked. */
export async function pickTip(
  projects: Projects,
  title: string,
  {
    value = '',
    only,
    leads,
  }: { value?: string; only?: (row: TipRow) => boolean; leads?: (text: string) => Promise<Lead[]> } = {},
): Promise<TipNode> {
  const all = await projects.loaded();
  const picker = vscode.window.createQuickPick<Lead | (vscode.QuickPickItem & { node: TipNode })>();
  Object.assign(picker, { title, value, placeholder: 'A task, a command or an error' });

  const search = async (text: string): Promise<void> => {
    const found = await Promise.all(
      all.map(async (open) => {
        const rows = await projects.core.call('browse', open.project, text, only ? Infinity : SHOWN);
        return rows
          .filter(only ?? Boolean)
          .slice(0, SHOWN)
          .map((row): TipNode => ({ kind: 'tip', open, row }));
      }),
    );
    const above = (await leads?.(text)) ?? [];
    if (text !== picker.value) return;
    const items = found.flat().map((node) => ({
      node,
      label: withoutIcons(node.row.label),
      detail: withoutIcons(
        [describeRow(node.row), node.row.domain, ...(all.length > 1 ? [node.open.name] : [])].join(' · '),
      ),
      iconPath: iconOf(node.row),
      alwaysShow: true,
    }));

    picker.items = [...above, ...items];
    picker.title = picker.items.length ? title : `${title}: no tip ${text ? 'matches' : 'to choose from'}`;
  };

  let searching = Promise.resolve();
  const update = (text: string): void => void (searching = search(text).catch(logError));
  picker.onDidChangeValue(update);
  update(value);
  picker.show();
  try {
    return await new Promise((resolve, reject) => {
      const accept = async (): Promise<void> => {
        // Right after a keystroke the window still shows the rows for the text before it, or none.
        const [chosen] = picker.selectedItems;
        await searching;
        const item = picker.items.find((each) => each === chosen) ?? picker.items[0];
        if (item && 'node' in item) return resolve(item.node);
        if (item) picker.hide();
        item?.onPick();
      };
      picker.onDidAccept(accept);
      picker.onDidHide(() => reject(new vscode.CancellationError()));
    });
  } finally {
    picker.dispose();
  }
}
