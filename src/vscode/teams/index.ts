import type * as vscode from 'vscode';
import type { Projects } from '../projects';
import { registerConflicts } from './conflicts';
import { registerGraph } from './graph';
import { registerMerge } from './merge';
import { registerReach } from './reach';

export function registerTeams(context: vscode.ExtensionContext, projects: Projects): void {
  registerMerge(context, projects);
  registerConflicts(context, projects);
  registerReach(context, projects);
  registerGraph(context, projects);
}
