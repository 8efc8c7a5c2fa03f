import * as vscode from 'vscode';
import { registerCommands } from './commands';

export function registerWalkthrough(context: vscode.ExtensionContext): void {
  registerCommands(context, {
    getStarted: () =>
      vscode.commands.executeCommand('workbench.action.openWalkthrough', `${context.extension.id}#start`, false),
  });
}
