import { writeFile } from 'node:fs/promises';
import * as vscode from 'vscode';
import type { Target } from '../../core/project/insights/page';
import { openAt, registerCommands, runCommand } from '../commands';
import { inform } from '../messages';
import type { OpenProject, Projects } from '../projects';

export function registerInsights(context: vscode.ExtensionContext, projects: Projects): void {
  const { core } = projects;
  let panel: vscode.WebviewPanel | undefined;
  let shown: { open: OpenProject; targets: Target[] } | undefined;
  const working = <T>(work: Promise<T>): Thenable<T> =>
    vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: 'Working out the insights' },
      () => work,
    );

  registerCommands(context, {
    async insights() {
      const open = await projects.choose();
      const { html, targets } = await working(core.call('insights', open.project));
      shown = { open, targets };
      if (!panel) {
        const options = { enableFindWidget: true, enableCommandUris: ['trajectoryTips.followInsight'] };
        panel = vscode.window.createWebviewPanel(
          'trajectoryTips.insights',
          'Insights',
          vscode.ViewColumn.Active,
          options,
        );
        panel.onDidDispose(() => (panel = undefined));
      }
      panel.webview.html = html;
      panel.reveal();
    },

    // The page's links hold only a number, so they can open nothing but what the page was made from.
    async followInsight(index: unknown) {
      const target = shown?.targets[Number(index)];
      if (!shown || !target) return;
      if ('tip' in target) await openAt((await core.call('tipDetails', shown.open.project, target.tip)).path);
      else if ('session' in target) await runCommand('analyze', vscode.Uri.file(target.session));
      else await openAt(target.path, target.line);
    },

    async saveReport() {
      const { project, uri } = await projects.choose();
      const file = await vscode.window.showSaveDialog({
        defaultUri: vscode.Uri.joinPath(uri, 'tips-report.html'),
        filters: { HTML: ['html'] },
      });
      if (!file) return;
      await writeFile(file.fsPath, await working(core.call('report', project)));
      inform(`The report is in ${vscode.workspace.asRelativePath(file)}.`, {
        Open: () => vscode.env.openExternal(file),
      });
    },
  });
}
