// The tips about the open file, as a count in the status bar and nothing louder.
import * as vscode from 'vscode';
import { markdownText } from '../../core/text/markdown';
import { count } from '../../core/text/phrases';
import { registerCommands, runCommand, setContext } from '../commands';
import { inform, logError, withoutIcons } from '../messages';
import type { Projects } from '../projects';
import { describeRow, iconOf } from '../tips/look';
import type { TipNode } from '../tips/tree';
import { pick } from '../questions';

const IN_TOOLTIP = 5;

export function registerFileTips(context: vscode.ExtensionContext, projects: Projects): void {
  const item = vscode.window.createStatusBarItem('trajectoryTips.fileTips', vscode.StatusBarAlignment.Right, 1);
  Object.assign(item, { name: 'Tips for This File', command: 'trajectoryTips.fileTips' });

  const find = async (): Promise<TipNode[]> => {
    const [open, uri] = [projects.holding(), vscode.window.activeTextEditor?.document.uri];
    const rows =
      open && uri && open.overview?.rows.length ? await projects.core.call('tipsAbout', open.project, uri.fsPath) : [];
    return open ? rows.map((row) => ({ kind: 'tip', open, row })) : [];
  };
  const show = (nodes: TipNode[]): void => {
    const label = `${count(nodes.length, 'tip')} for this file`;
    item.text = `$(note) ${label}`;
    item.accessibilityInformation = { label };
    setContext('hasFileTips', nodes.length > 0);
    item.tooltip = new vscode.MarkdownString(
      nodes
        .slice(0, IN_TOOLTIP)
        .map(({ row }) => `- ${markdownText(row.label)}`)
        .join('\n'),
    );
    if (nodes.length) item.show();
    else item.hide();
  };
  const update = (): void => void find().then(show, logError);
  context.subscriptions.push(item, vscode.window.onDidChangeActiveTextEditor(update), projects.onDidChangeTips(update));

  registerCommands(context, {
    async fileTips() {
      const items = (await find()).map((node) => ({
        node,
        label: withoutIcons(node.row.label),
        detail: describeRow(node.row),
        iconPath: iconOf(node.row),
      }));
      if (!items.length) return inform('No tip is about the open file.');
      const picked = await pick(items, { title: 'Tips for This File' });
      await runCommand('openTip', picked.node);
    },
  });
}
