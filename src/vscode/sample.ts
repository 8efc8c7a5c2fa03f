import * as vscode from 'vscode';
import { registerCommands, runCommand } from './commands';
import { inform } from './messages';
import type { Projects } from './projects';

/** The sample is a project of its own, so its made-up tips never reach the user's agents. */
export function registerSample(context: vscode.ExtensionContext, projects: Projects): void {
  const uri = vscode.Uri.file(vscode.Uri.joinPath(context.globalStorageUri, 'sample').fsPath);
  const close = (): void =>
    projects.folders.filter(({ isSample }) => isSample).forEach((open) => projects.remove(open));

  registerCommands(context, {
    async trySample() {
      close();
      await vscode.workspace.fs.createDirectory(uri);
      await vscode.workspace.fs.delete(uri, { recursive: true });
      const transcript = vscode.Uri.joinPath(uri, 'sample-session.jsonl');
      await vscode.workspace.fs.copy(vscode.Uri.file(context.asAbsolutePath('media/sample-session.jsonl')), transcript);
      const machine = { home: uri.fsPath, platform: process.platform, env: { TIPS_DIR: '.tips', TIPS_HOME: 'state' } };
      const project = await projects.core.call('openProject', uri.fsPath, machine);
      const { created } = await projects.core.call('extract', project, [transcript.fsPath], {});
      await projects.add({ name: 'Sample', uri, project, isSample: true });
      await runCommand('analyze', transcript);
      await runCommand('tips.focus');
      inform(
        `This made-up session gave ${created.length} tips, kept apart from your own. Try copying the ones for a task.`,
        {
          'Copy Injection Block': () =>
            runCommand('copyInjection', transcript, 'check the migrations with dbmate, then run make test'),
          'Close Sample': close,
        },
      );
    },
    closeSample: close,
  });
}
