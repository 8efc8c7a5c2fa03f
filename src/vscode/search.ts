import * as vscode from 'vscode';
import { oneLine } from '../core/text/phrases';
import { registerCommands, runCommand } from './commands';
import { withoutIcons } from './messages';
import type { Projects } from './projects';
import { pickTip, type Lead } from './tips/picker';

/** A longer selection is cut: a one-line input box can't show it. */
const MAX_PREFILL = 2000;

export function selectedText(): string {
  const editor = vscode.window.activeTextEditor;
  return oneLine(editor?.document.getText(editor.selection).slice(0, 2 * MAX_PREFILL) ?? '', MAX_PREFILL);
}

async function notesFor({ all, core }: Projects, text: string): Promise<Lead[]> {
  const found = await Promise.all(
    all.map(async (open) => ({ open, rows: await core.call('topicsFor', open.project, text) })),
  );
  return found.flatMap(({ open, rows }) =>
    rows.map(({ name, label, description }) => ({
      label: withoutIcons(label),
      detail: `Topic note · ${description}`,
      iconPath: new vscode.ThemeIcon('history'),
      alwaysShow: true,
      onPick: () => runCommand('showTopic', { open, name }),
    })),
  );
}

export function registerSearch(context: vscode.ExtensionContext, projects: Projects): void {
  registerCommands(context, {
    async search() {
      const leads = (text: string): Promise<Lead[]> => notesFor(projects, text);
      await runCommand('openTip', await pickTip(projects, 'Search Tips', { value: selectedText(), leads }));
    },
  });
}
