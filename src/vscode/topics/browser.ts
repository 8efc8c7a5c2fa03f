import * as vscode from 'vscode';
import { markdownText } from '../../core/text/markdown';
import { openAt, registerCommands, registerTrustedCommands } from '../commands';
import {} from '../learning';
import { inform, logError, mention, warn } from '../messages';
import type { OpenProject, Projects } from '../projects';
import type { TopicRow } from '../worker/topicMethods';
import { chooseTopic, type TopicRef } from './picker';
import { withProgress } from '../progress';
import { ProjectTree } from '../projectTree';

type Node = { open: OpenProject } & (
  { kind: 'topic'; name: string; row: TopicRow } | { kind: 'period'; name: string; period: TopicRow['periods'][number] }
);

const VIEW = 'trajectoryTips.topics';

class TopicTree extends ProjectTree<TopicRow[], Node> {
  protected fetch({ project }: OpenProject): Promise<TopicRow[]> {
    return this.projects.core.call('topicRows', project);
  }

  protected rootsOf(open: OpenProject, rows: TopicRow[]): Node[] {
    return rows.map((row) => ({ kind: 'topic', open, name: row.name, row }));
  }

  protected childrenOf({ open, name, ...node }: Node): Node[] {
    return node.kind === 'topic' ? node.row.periods.map((period) => ({ kind: 'period', open, name, period })) : [];
  }

  protected itemOf(node: Node): vscode.TreeItem {
    const { Expanded, Collapsed, None } = vscode.TreeItemCollapsibleState;
    const command = { command: 'trajectoryTips.showTopic', title: 'Show Topic History', arguments: [node] };
    if (node.kind === 'period') {
      const { label, description, isCurrent, cause } = node.period;
      const paragraphs = [label, description, ...(cause ? [`Why it changed: ${cause}`] : [])];
      return {
        ...{ label, description, command },
        iconPath: isCurrent
          ? new vscode.ThemeIcon('circle-filled', new vscode.ThemeColor('charts.green'))
          : new vscode.ThemeIcon('circle-outline'),
        tooltip: new vscode.MarkdownString(paragraphs.map(markdownText).join('\n\n')),
        accessibilityInformation: { label: `${label} ${description}, ${isCurrent ? 'current' : 'superseded'}` },
      };
    }
    const { name, label, description, changes, periods } = node.row;
    return {
      ...{ id: `${node.open.project.store} ${name}`, label, description, command },
      iconPath: new vscode.ThemeIcon(changes ? 'history' : 'note'),
      collapsibleState: changes ? Expanded : periods.length ? Collapsed : None,
      contextValue: 'topic',
      accessibilityInformation: { label: `${label}, ${description}` },
    };
  }
}

export function registerTopicBrowser(context: vscode.ExtensionContext, projects: Projects): void {
  const { core } = projects;
  const tree = new TopicTree(projects);
  const view = vscode.window.createTreeView(VIEW, { treeDataProvider: tree });

  // Opening the view is asking for the notes, so they are brought up to date.
  const update = async (): Promise<void> => {
    const all = await projects.loaded();
    await tree.load();
    for (const { project } of vscode.workspace.isTrusted ? all : []) await core.call('compact', project, false);
    await tree.load();
  };
  const onShown = (): void => {
    if (view.visible) vscode.window.withProgress({ location: { viewId: VIEW } }, update).then(undefined, logError);
  };
  context.subscriptions.push(
    view,
    view.onDidChangeVisibility(onShown),
    projects.onDidRefresh(() => void (view.visible && tree.load().catch(logError))),
  );

  registerCommands(context, {
    async openNote(given?: TopicRef) {
      const { open, name } = await chooseTopic(projects, given);
      await openAt(await core.call('notePath', open.project, name));
    },
  });

  registerTrustedCommands(context, {
    async compact() {
      const open = await projects.choose();
      const { summary, faults } = await withProgress('Updating topic notes', (progress) =>
        core.run('compact', [open.project, true], progress),
      );
      await projects.refresh(open);
      if (faults.length) warn(faults.join(' '));
      else mention(summary);
    },

    async shareNote(given?: TopicRef) {
      const { open, name } = await chooseTopic(projects, given);
      const path = await core.call('shareNote', open.project, name);
      inform(`Commit ${vscode.workspace.asRelativePath(path)} to give this note to your team.`, {
        'Open Note': () => openAt(path),
      });
    },
  });
}
