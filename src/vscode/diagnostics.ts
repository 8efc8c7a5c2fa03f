import * as vscode from 'vscode';
import { groupBy } from '../core/text/collections';
import type { Fault } from '../core/tips/yamlFormat';
import { logError } from './messages';
import type { Projects } from './projects';

export function markOn(
  line: number,
  message: string,
  severity: keyof typeof vscode.DiagnosticSeverity,
): vscode.Diagnostic {
  const range = new vscode.Range(line - 1, 0, line - 1, 1000);
  return Object.assign(new vscode.Diagnostic(range, message, vscode.DiagnosticSeverity[severity]), {
    source: 'Trajectory Tips',
  });
}

const markOfFault = ({ line, message }: Fault): vscode.Diagnostic =>
  markOn(line, message, message.endsWith('skipped.') ? 'Error' : 'Warning');

/** Faults in tip files, and instructions that cause a repeated failure, on their own lines. */
export function registerDiagnostics(context: vscode.ExtensionContext, projects: Projects): void {
  const collection = vscode.languages.createDiagnosticCollection('trajectoryTips');

  const markAsTyped = (document: vscode.TextDocument): void => {
    const { uri, version } = document;
    if (!projects.holdsTip(uri)) return;
    projects.core.call('faultsIn', document.getText()).then((faults) => {
      if (document.version === version) collection.set(uri, faults.map(markOfFault));
    }, logError);
  };

  const markAll = (): void => {
    const found = projects.all.flatMap(({ overview }) => [
      ...(overview?.faults ?? []),
      ...(overview?.misleading ?? []),
    ]);
    collection.clear();
    for (const [path, faults] of groupBy(found, (fault) => fault.path))
      collection.set(vscode.Uri.file(path), faults.map(markOfFault));
    vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty).forEach(markAsTyped);
  };

  context.subscriptions.push(
    collection,
    projects.onDidChangeTips(markAll),
    vscode.workspace.onDidChangeTextDocument(
      ({ document, contentChanges }) => contentChanges.length && markAsTyped(document),
    ),
    // What was typed may not have been saved.
    vscode.workspace.onDidCloseTextDocument(({ uri }) => projects.holdsTip(uri) && markAll()),
  );
}
