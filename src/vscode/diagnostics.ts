import * as vscode from 'vscode';
import { groupBy } from '../core/text/collections';
import type { Projects } from './projects';

/** Faults in tip files, and instructions that cause a repeated failure, on their own lines. */
export function registerDiagnostics(context: vscode.ExtensionContext, projects: Projects): void {
  const collection = vscode.languages.createDiagnosticCollection('trajectoryTips');
  const { Error, Warning } = vscode.DiagnosticSeverity;
  const update = (): void => {
    const found = projects.all.flatMap(({ overview }) => [
      ...(overview?.faults ?? []).map((fault) => ({
        ...fault,
        severity: fault.message.endsWith('skipped.') ? Error : Warning,
      })),
      ...(overview?.misleading ?? []).map((line) => ({ ...line, severity: Warning })),
    ]);
    collection.clear();
    for (const [path, problems] of groupBy(found, (problem) => problem.path)) {
      const diagnostics = problems.map(({ line, message, severity }) =>
        Object.assign(new vscode.Diagnostic(new vscode.Range(line - 1, 0, line - 1, 1000), message, severity), {
          source: 'Trajectory Tips',
        }),
      );
      collection.set(vscode.Uri.file(path), diagnostics);
    }
  };
  context.subscriptions.push(collection, projects.onDidChangeTips(update));
}
