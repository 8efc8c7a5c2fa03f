import * as vscode from 'vscode';
import { oneLine } from '../core/text/phrases';
import { registerCommands, runCommand } from './commands';
import type { Projects } from './projects';
import { pickTip } from './tips/picker';

/** A longer selection is cut: a one-line input box can't show it. */
const MAX_PREFILL = 2000;

export function selectedText(): string {
  const editor = vscode.window.activeTextEditor;
  return oneLine(editor?.document.getText(editor.selection).slice(0, 2 * MAX_PREFILL) ?? '', MAX_PREFILL);
}

export function registerSearch(context: vscode.ExtensionContext, projects: Projects): void {
  registerCommands(context, {
    search: async () => runCommand('openTip', await pickTip(projects, 'Search Tips', { value: selectedText() })),
  });
}
