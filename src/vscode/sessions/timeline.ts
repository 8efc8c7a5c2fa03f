import { randomBytes } from 'node:crypto';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { openAt, registerCommands, registerTrustedCommands, runCommand } from '../commands';
import { inputOf, targetsOf } from '../inputs';
import { withProgress } from '../learning';
import { inform, warn } from '../messages';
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

  const show = (uri: vscode.Uri, { html, warning }: { html: string; warning?: string }): void => {
    panel ??= create();
    shown = uri.fsPath;
    panel.title = `Session: ${basename(uri.path)}`;
    panel.webview.html = html;
    panel.reveal(undefined, true);
    if (warning) warn(warning);
  };
  const nonce = (): string => randomBytes(16).toString('hex');

  registerTrustedCommands(context, {
    async analyzeWithModel(clicked: unknown) {
      const [uri] = await targetsOf(
        clicked ?? (panel?.active && shown ? vscode.Uri.file(shown) : undefined),
        undefined,
        'Analyze Session',
        false,
      );
      const { project } = await projects.choose(uri);
      if (!(await projects.core.call('modelStatus', project)).hasModel)
        return inform('No model is set up.', { 'Set Up Model': () => runCommand('setUpModel') });
      show(
        uri,
        await withProgress('Asking the model', (progress) =>
          projects.core.run('timeline', [inputOf(uri), nonce(), project], progress),
        ),
      );
    },
  });

  registerCommands(context, {
    async analyze(clicked: unknown) {
      const [uri] = await targetsOf(clicked, undefined, 'Analyze Session', false);
      const page = projects.core.call('timeline', inputOf(uri), nonce());
      show(
        uri,
        await vscode.window.withProgress(
          { location: vscode.ProgressLocation.Window, title: 'Reading the session' },
          () => page,
        ),
      );
    },
    // The page's links name only a line, so they can open nothing but the transcript that is shown.
    revealLine: (line: unknown) => shown && openAt(shown, Number(line) || 1),
  });
}
