import { randomBytes } from 'node:crypto';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { openAt, registerCommands } from '../commands';
import { inputOf, targetsOf } from '../inputs';
import type { Projects } from '../projects';

/** One panel, reused as the preview tab of an editor is. */
export function registerTimeline(context: vscode.ExtensionContext, projects: Projects): void {
  let panel: vscode.WebviewPanel | undefined;
  let shown: string | undefined;

  const create = (): vscode.WebviewPanel => {
    const options = { enableFindWidget: true, enableCommandUris: ['trajectoryTips.revealLine'] };
    const created = vscode.window.createWebviewPanel(
      'trajectoryTips.timeline',
      '',
      { viewColumn: vscode.ViewColumn.Active, preserveFocus: true },
      options,
    );
    created.onDidDispose(() => (panel = undefined));
    return created;
  };

  registerCommands(context, {
    async analyze(clicked: unknown) {
      const [uri] = await targetsOf(clicked, undefined, 'Analyze Session', false);
      const page = projects.core.call('timeline', inputOf(uri), randomBytes(16).toString('hex'));
      const html = await vscode.window.withProgress(
        { location: vscode.ProgressLocation.Window, title: 'Reading the session' },
        () => page,
      );
      panel ??= create();
      shown = uri.fsPath;
      panel.title = `Session: ${basename(uri.path)}`;
      panel.webview.html = html;
      panel.reveal(undefined, true);
    },
    // The page's links name only a line, so they can open nothing but the transcript that is shown.
    revealLine: (line: unknown) => shown && openAt(shown, Number(line) || 1),
  });
}
