import { basename } from 'node:path';
import * as vscode from 'vscode';
import { compareText, groupBy } from '../../core/text/collections';
import { capitalise, count } from '../../core/text/phrases';
import type { OpenProject, Projects } from '../projects';
import type { TipRow } from '../worker/views';
import { describeRow, iconOf, tooltipOf } from './look';
import { projectItem } from '../projectTree';

export const GROUPINGS = ['category', 'domain', 'priority', 'subtask', 'status'] as const;
export type Grouping = (typeof GROUPINGS)[number];

export interface TipNode {
  kind: 'tip';
  open: OpenProject;
  row: TipRow;
  parent?: Node;
}

export type Node =
  | TipNode
  | { kind: 'project'; open: OpenProject; parent?: undefined }
  | { kind: 'group'; open: OpenProject; name: string; rows: TipRow[]; parent?: Node }
  | { kind: 'more'; open: OpenProject; left: number; parent: Node }
  | { kind: 'fault'; open: OpenProject; path: string; line: number; message: string; parent?: Node };

const HELD = 'Held for review';
/** These groups come first, in this order. The rest go by name. */
const LEADING = [HELD, 'Recovery', 'Strategy', 'Critical', 'High', 'Medium', 'Low'];
/** Nobody scrolls further, and each row costs the extension host time. The filter reaches the rest. */
const ROWS_PER_GROUP = 200;

export class TipTree implements vscode.TreeDataProvider<Node> {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  grouping: Grouping = 'category';
  filter = '';

  constructor(private readonly projects: Projects) {}

  refresh(): void {
    this.changed.fire();
  }

  async getChildren(parent?: Node): Promise<Node[]> {
    if (parent?.kind === 'group') {
      const { open, rows } = parent;
      const shown = rows.slice(0, ROWS_PER_GROUP).map((row): Node => ({ kind: 'tip', open, row, parent }));
      return rows.length > shown.length
        ? [...shown, { kind: 'more', open, left: rows.length - shown.length, parent }]
        : shown;
    }
    if (parent) return parent.kind === 'project' ? this.groupsOf(parent.open, parent) : [];
    const { all } = this.projects;
    const filled = all.filter(({ overview }) => overview?.rows.length || overview?.faults.length);
    return all.length === 1 && all[0] && !all[0].isSample
      ? this.groupsOf(all[0])
      : filled.map((open) => ({ kind: 'project', open }));
  }

  getParent(node: Node): Node | undefined {
    return node.parent;
  }

  getTreeItem(node: Node): vscode.TreeItem {
    const { Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
    const id = node.open.project.store;
    switch (node.kind) {
      case 'project':
        return projectItem(node.open);
      case 'group':
        return {
          id: `${id} ${this.grouping} ${node.name} ${this.filter}`,
          label: node.name,
          description: String(node.rows.length),
          accessibilityInformation: { label: `${node.name}, ${count(node.rows.length, 'tip')}` },
          collapsibleState: node.rows.length > ROWS_PER_GROUP && !this.filter ? Collapsed : Expanded,
        };
      case 'more':
        return {
          label: `${node.left} more: filter to find them`,
          command: { command: 'trajectoryTips.filter', title: 'Filter Tips' },
        };
      case 'fault':
        return {
          label: `${basename(node.path)}:${node.line}`,
          description: node.message,
          tooltip: node.message,
          accessibilityInformation: { label: `Problem in ${basename(node.path)}, line ${node.line}: ${node.message}` },
          iconPath: new vscode.ThemeIcon('error', new vscode.ThemeColor('list.errorForeground')),
          command: {
            command: 'vscode.open',
            title: 'Open',
            arguments: [
              vscode.Uri.file(node.path),
              { selection: new vscode.Range(node.line - 1, 0, node.line - 1, 0) },
            ],
          },
        };
      case 'tip':
        return {
          id: `${id} ${node.row.id}`,
          label: node.row.label,
          description: describeRow(node.row),
          iconPath: iconOf(node.row),
          contextValue: [
            'tip',
            node.row.status,
            node.row.shared ? 'shared' : 'local',
            node.row.sessions ? 'evidence' : '',
            node.row.guard ? 'guard' : '',
            node.row.personal ? 'personal' : '',
          ].join(' '),
          accessibilityInformation: { label: `${node.row.label}, ${describeRow(node.row)}` },
          command: { command: 'trajectoryTips.openTip', title: 'Open Tip File', arguments: [node] },
        };
    }
  }

  async resolveTreeItem(item: vscode.TreeItem, node: Node): Promise<vscode.TreeItem> {
    if (node.kind === 'tip')
      item.tooltip = tooltipOf(await this.projects.core.call('tipDetails', node.open.project, node.row.id));
    return item;
  }

  private async groupsOf(open: OpenProject, parent?: Node): Promise<Node[]> {
    const rows = this.filter
      ? await this.projects.core.call('browse', open.project, this.filter)
      : (open.overview?.rows ?? []);
    const nameOf = (row: TipRow): string =>
      row.status === 'held' && this.grouping !== 'domain'
        ? HELD
        : this.grouping === 'domain'
          ? row.domain
          : capitalise(row[this.grouping]);
    const order = (name: string): string => (LEADING.includes(name) ? ` ${LEADING.indexOf(name)}` : name.toLowerCase());
    const groups = [...groupBy(rows, nameOf)].sort(([a], [b]) => compareText(order(a), order(b)));
    return [
      ...(open.overview?.faults ?? [])
        .slice(0, ROWS_PER_GROUP)
        .map((fault): Node => ({ kind: 'fault', open, ...fault, parent })),
      ...groups.map(([name, members]): Node => ({ kind: 'group', open, name, rows: members, parent })),
    ];
  }
}
