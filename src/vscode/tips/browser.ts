import * as vscode from 'vscode';
import { capitalise, count } from '../../core/text/phrases';
import { registerCommands, setContext } from '../commands';
import type { Projects } from '../projects';
import { GROUPINGS, TipTree } from './tree';
import { pick } from '../questions';

export function registerTipBrowser(context: vscode.ExtensionContext, projects: Projects): void {
  const tree = new TipTree(projects);
  const view = vscode.window.createTreeView('trajectoryTips.tips', { treeDataProvider: tree, showCollapseAll: true });
  tree.grouping = GROUPINGS.find((name) => name === context.globalState.get('grouping')) ?? tree.grouping;

  const show = (): void => {
    const rows = projects.all.flatMap(({ overview }) => overview?.rows ?? []);
    const held = rows.filter(({ status }) => status === 'held').length;
    view.badge = held ? { value: held, tooltip: `${count(held, 'tip')} held for review` } : undefined;
    view.description = tree.filter ? `filter: ${tree.filter}` : rows.length ? String(rows.length) : undefined;
    setContext('filtered', tree.filter !== '');
    tree.refresh();
  };
  const setFilter = (text: string): void => {
    tree.filter = text.trim();
    show();
  };
  context.subscriptions.push(view, projects.onDidChangeTips(show));

  registerCommands(context, {
    async filter() {
      const before = tree.filter;
      const validateInput = (text: string): undefined => void setFilter(text);
      const text = await vscode.window.showInputBox({
        title: 'Filter Tips',
        value: before,
        prompt: 'Words, a command, an error, a domain, a tag, or since:2027-01-31',
        validateInput,
      });
      setFilter(text ?? before);
    },
    clearFilter: () => setFilter(''),
    async groupBy() {
      const items = GROUPINGS.map((name) => ({
        name,
        label: capitalise(name),
        description: name === tree.grouping ? 'current' : '',
      }));
      tree.grouping = (await pick(items, { title: 'Group Tips By' })).name;
      await context.globalState.update('grouping', tree.grouping);
      show();
    },
    refresh: () => Promise.all(projects.folders.map((open) => projects.refresh(open))),
  });
}
