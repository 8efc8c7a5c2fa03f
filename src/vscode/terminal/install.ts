import { delimiter } from 'node:path';
import * as vscode from 'vscode';
import { registerTrustedCommands, setContext } from '../commands';
import { inform, logError, mention } from '../messages';
import type { Projects } from '../projects';

export function registerTerminalCommand(context: vscode.ExtensionContext, { core }: Projects): void {
  const variables = context.environmentVariableCollection;
  const useFolder = (folder: string | undefined): void => {
    setContext('hasTerminalCommand', folder !== undefined);
    if (!folder) return variables.clear();
    variables.description = 'Puts the `tips` command on the PATH';
    // Last, so that one from npm wins; and again after the shell's profile, which may set the PATH afresh.
    variables.append('PATH', delimiter + folder, { applyAtProcessCreation: true, applyAtShellIntegration: true });
  };
  core.call('followTerminalCommand').then(useFolder, logError);

  registerTrustedCommands(context, {
    async installCli() {
      const { folder, pathLine, other } = await core.call('installTerminalCommand');
      useFolder(folder);
      const message = other
        ? `There is already a ${other}, which was left as it is. This extension's own is in ${folder}.`
        : pathLine
          ? `"tips" now works in the editor's new terminals. Other terminals need one line ${process.platform === 'win32' ? 'run in PowerShell' : "in your shell's profile"}.`
          : '"tips" now works in new terminals.';
      inform(message, {
        'Open Terminal': () => vscode.window.createTerminal().show(),
        ...(pathLine && { 'Copy the Line': () => vscode.env.clipboard.writeText(pathLine) }),
      });
    },
    async uninstallCli() {
      await core.call('removeTerminalCommand');
      useFolder(undefined);
      mention('Removed the "tips" command');
    },
  });
}
