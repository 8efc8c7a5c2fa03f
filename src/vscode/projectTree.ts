import * as vscode from 'vscode';
import type { OpenProject, Projects } from './projects';

export interface ProjectNode {
  kind: 'project';
  open: OpenProject;
}

/** A tree of what the worker gives for each project. Where there are several projects, each has a row of its own. */
export abstract class ProjectTree<Content, Node extends { kind: string }> implements vscode.TreeDataProvider<
  Node | ProjectNode
> {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private roots = new Map<OpenProject, Node[]>();
  private version = '';

  constructor(protected readonly projects: Projects) {}

  protected abstract fetch(open: OpenProject): Promise<Content>;
  protected abstract rootsOf(open: OpenProject, content: Content): Node[];
  protected abstract childrenOf(node: Node): Node[];
  protected abstract itemOf(node: Node): vscode.TreeItem;

  /** Nothing is redrawn if nothing has changed. */
  async load(): Promise<void> {
    const { all } = this.projects;
    const contents = await Promise.all(all.map((open) => this.fetch(open)));
    const version = JSON.stringify(contents);
    if (version === this.version) return;
    this.version = version;
    this.roots = new Map(all.map((open, i) => [open, this.rootsOf(open, contents[i] as Content)]));
    this.changed.fire();
  }

  getChildren(node?: Node | ProjectNode): (Node | ProjectNode)[] {
    if (node) return isProject(node) ? (this.roots.get(node.open) ?? []) : this.childrenOf(node);
    if (this.roots.size === 1) return [...this.roots.values()].flat();
    return [...this.roots].flatMap(([open, nodes]) => (nodes.length ? { kind: 'project', open } : []));
  }

  getTreeItem(node: Node | ProjectNode): vscode.TreeItem {
    return isProject(node) ? projectItem(node.open) : this.itemOf(node);
  }
}

const isProject = (node: { kind: string }): node is ProjectNode => node.kind === 'project';

export function projectItem({ name, project, isSample }: OpenProject): vscode.TreeItem {
  return {
    id: project.store,
    label: name,
    collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
    iconPath: new vscode.ThemeIcon(isSample ? 'beaker' : 'root-folder'),
    contextValue: isSample ? 'sample' : 'project',
  };
}
