import * as vscode from 'vscode';
import { logError, withoutIcons } from '../messages';
import type { Projects } from '../projects';
import type { TipRow } from '../worker/views';
import { describeRow, iconOf } from './look';
import type { TipNode } from './tree';

const SHOWN = 50;

/** Searches the tips of every project as the user types. Throws a CancellationError if none is picked. */
export async function pickTip(
  projects: Projects,
  title: string,
  { value = '', only }: { value?: string; only?: (row: TipRow) => boolean } = {},
): Promise<TipNode> {
  const all = await projects.loaded();
  const picker = vscode.window.createQuickPick<vscode.QuickPickItem & { node: TipNode }>();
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
    if (text !== picker.value) return;
    picker.items = found.flat().map((node) => ({
      node,
      label: withoutIcons(node.row.label),
      detail: withoutIcons(
        [describeRow(node.row), node.row.domain, ...(all.length > 1 ? [node.open.name] : [])].join(' · '),
      ),
      iconPath: iconOf(node.row),
      alwaysShow: true,
    }));
    picker.title = picker.items.length ? title : `${title}: no tip ${text ? 'matches' : 'to choose from'}`;
  };

  const update = (text: string): void => void search(text).catch(logError);
  picker.onDidChangeValue(update);
  update(value);
  picker.show();
  try {
    return await new Promise((resolve, reject) => {
      picker.onDidAccept(() => picker.selectedItems[0] && resolve(picker.selectedItems[0].node));
      picker.onDidHide(() => reject(new vscode.CancellationError()));
    });
  } finally {
    picker.dispose();
  }
}
