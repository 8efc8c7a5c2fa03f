import * as vscode from 'vscode';
import { count, oneLine } from '../../core/text/phrases';
import { openAt, registerCommands } from '../commands';
import { inform, withoutIcons } from '../messages';
import type { Projects } from '../projects';

export function registerCheck(context: vscode.ExtensionContext, projects: Projects): void {
  const { core } = projects;
  const marks = vscode.languages.createDiagnosticCollection('trajectoryTips.check');
  context.subscriptions.push(
    marks,
    vscode.workspace.onDidChangeTextDocument(
      ({ document, contentChanges }) => contentChanges.length && marks.delete(document.uri),
    ),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => marks.delete(uri)),
  );

  /** Gives the findings, having listed them. */
  const check = async (
    text: string,
    mark?: (found: { line: number; warns: boolean; message: string }[]) => void,
  ): Promise<void> => {
    const { project } = await projects.choose();
    const steps = await core.call('check', project, text);
    const found = steps.flatMap(({ line, step, warnings, related }) =>
      [...warnings, ...related].map((tip) => ({
        line,
        step,
        id: tip.id,
        warns: warnings.includes(tip),
        message: oneLine([tip.content, tip.steps[0]].join(' ')),
      })),
    );
    mark?.(found);
    if (!found.length) return inform(`${count(steps.length, 'step')} checked. None hits a tip.`);
    const items = found.map(({ line, step, id, warns, message }) => ({
      id,
      label: `$(${warns ? 'warning' : 'info'}) ${withoutIcons(step)}`,
      description: `line ${line}${warns ? '' : ', may apply'}`,
      detail: withoutIcons(message),
    }));
    const warned = steps.filter(({ warnings }) => warnings.length).length;
    const picked = await vscode.window.showQuickPick(items, {
      title: `${count(steps.length, 'step')} checked, ${warned || 'none'} with a warning`,
    });
    if (picked) await openAt((await core.call('tipDetails', project, picked.id)).path);
  };

  registerCommands(context, {
    async checkCommand() {
      const text = await vscode.window.showInputBox({ title: 'Check a Command', prompt: 'It is not run' });
      if (text?.trim()) await check(text);
    },

    async checkDocument() {
      const { document, selection } = vscode.window.activeTextEditor ?? {};
      if (!document || !selection) return inform('Open a script or a plan first.');
      const first = selection.isEmpty ? 0 : selection.start.line;
      // The blank lines keep the numbers of the selected ones.
      await check('\n'.repeat(first) + document.getText(selection.isEmpty ? undefined : selection), (found) =>
        marks.set(
          document.uri,
          found.map(({ line, warns, message }) => {
            const severity = warns ? vscode.DiagnosticSeverity.Warning : vscode.DiagnosticSeverity.Information;
            return Object.assign(
              new vscode.Diagnostic(new vscode.Range(line - 1, 0, line - 1, 1000), message, severity),
              { source: 'Trajectory Tips' },
            );
          }),
        ),
      );
    },
  });
}
