import * as vscode from 'vscode';
import { count, oneLine } from '../../core/text/phrases';
import { registerCommands } from '../commands';
import { inform, withoutIcons } from '../messages';
import type { Projects } from '../projects';
import { markOn } from '../diagnostics';
import { pick, ask } from '../questions';
import { openTip } from '../tips/open';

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

  /** Lists the findings, having given them to `mark`. */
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
    const picked = await pick(items, {
      title: `${count(steps.length, 'step')} checked, ${warned || 'none'} with a warning`,
    });
    await openTip(core, project, picked.id);
  };

  registerCommands(context, {
    async checkCommand() {
      const text = await ask('Check a Command', 'It is not run');
      if (text) await check(text);
    },

    async checkDocument() {
      const { document, selection } = vscode.window.activeTextEditor ?? {};
      if (!document || !selection) return inform('Open a script or a plan first.');
      const first = selection.isEmpty ? 0 : selection.start.line;
      // The blank lines keep the numbers of the selected ones.
      await check('\n'.repeat(first) + document.getText(selection.isEmpty ? undefined : selection), (found) =>
        marks.set(
          document.uri,
          found.map(({ line, warns, message }) => markOn(line, message, warns ? 'Warning' : 'Information')),
        ),
      );
    },
  });
}
