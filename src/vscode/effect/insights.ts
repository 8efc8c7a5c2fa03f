import { writeFile } from 'node:fs/promises';
import * as vscode from 'vscode';
import type { Target } from '../../core/project/insights/page';
import { openAt, registerCommands, runCommand } from '../commands';
import { inform } from '../messages';
import type { OpenProject, Projects } from '../projects';
import { Page } from '../page';
import { whileBusy } from '../progress';
import { openTip } from '../tips/open';

export function registerInsights(context: vscode.ExtensionContext, projects: Projects): void {
  const { core } = projects;
  const page = new Page('insights', 'followInsight');
  let shown: { open: OpenProject; targets: Target[] } | undefined;
  const working = <T>(work: Promise<T>): Thenable<T> => whileBusy('Working out the insights', work);

  registerCommands(context, {
    async insights() {
      const open = await projects.choose();
      const { html, targets } = await working(core.call('insights', open.project));
      shown = { open, targets };
      page.show('Insights', html, { preserveFocus: false });
    },

    // The page's links hold only a number, so they can open nothing but what the page was made from.
    async followInsight(index: unknown) {
      const target = shown?.targets[Number(index)];
      if (!shown || !target) return;
      if ('tip' in target) await openTip(core, shown.open.project, target.tip);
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
