import * as vscode from 'vscode';
import { reportError, warn } from './messages';

type Handler = (...args: never[]) => unknown;

const ran = new vscode.EventEmitter<void>();
export const onDidRunCommand = ran.event;

/** Registers `trajectoryTips.<name>` for each entry. An error is shown by its cause. */
export function registerCommands(context: vscode.ExtensionContext, handlers: Record<string, Handler>): void {
  for (const [name, handler] of Object.entries(handlers)) {
    const run = async (...args: unknown[]): Promise<void> => {
      try {
        await handler(...(args as never[]));
      } catch (error) {
        reportError(error);
      }
      ran.fire();
    };
    context.subscriptions.push(vscode.commands.registerCommand(`trajectoryTips.${name}`, run));
  }
}

/** For commands that learn or write. A keybinding or another extension can call one that the menus have disabled. */
export function registerTrustedCommands(context: vscode.ExtensionContext, handlers: Record<string, Handler>): void {
  const refuse = (): void =>
    warn('In Restricted Mode, tips can only be browsed and copied.', {
      'Manage Workspace Trust': () => vscode.commands.executeCommand('workbench.trust.manage'),
    });
  const guard =
    (handler: Handler): Handler =>
    (...args) =>
      vscode.workspace.isTrusted ? handler(...args) : refuse();
  registerCommands(
    context,
    Object.fromEntries(Object.entries(handlers).map(([name, handler]) => [name, guard(handler)])),
  );
}

export function runCommand(name: string, ...args: unknown[]): Thenable<unknown> {
  return vscode.commands.executeCommand(`trajectoryTips.${name}`, ...args);
}

const contexts = new Map<string, boolean>();

export function setContext(name: string, value: boolean): void {
  // Each one is a message to the window.
  if (contexts.get(name) === value) return;
  contexts.set(name, value);
  void vscode.commands.executeCommand('setContext', `trajectoryTips.${name}`, value);
}

export function settings(scope?: vscode.Uri): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration('trajectoryTips', scope);
}

export async function openAt(path: string, line = 1): Promise<void> {
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  // Unlike `showTextDocument`, this opens files over 50 MB, as transcripts can be.
  await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(path), { selection });
}
