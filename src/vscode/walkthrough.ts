import * as vscode from 'vscode';
import { registerCommands } from './commands';

export function registerWalkthrough(context: vscode.ExtensionContext): void {
  const open = (): Thenable<unknown> =>
    vscode.commands.executeCommand('workbench.action.openWalkthrough', `${context.extension.id}#start`, false);
  let asked = false;
  registerCommands(context, {
    async getStarted() {
      // VS Code reads extensions' walkthroughs only once one is asked for, and answers that request with its own page.
      if (!asked) {
        await open();
        // Its tab, which has no input that the API knows, would keep that page's title.
        const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
        if (tab && !tab.input && !tab.isDirty) await vscode.window.tabGroups.close(tab);
      }
      asked = true;
      await open();
    },
  });
}
