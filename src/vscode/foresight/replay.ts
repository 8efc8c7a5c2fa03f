import * as vscode from 'vscode';
import { registerTrustedCommands, runCommand } from '../commands';
import { withProgress } from '../learning';
import { inform } from '../messages';
import { showMarkdown } from '../preview';
import type { Projects } from '../projects';

export function registerReplay(context: vscode.ExtensionContext, projects: Projects): void {
  const { core } = projects;
  registerTrustedCommands(context, {
    async replay() {
      const { project } = await projects.choose();
      await showMarkdown(
        'Replay',
        await withProgress('Replaying sessions', (progress) => core.run('replay', [project], progress)),
      );
    },

    async train() {
      const { project } = await projects.choose();
      if (!(await core.call('modelStatus', project)).hasModel)
        return inform('Two of the five predictors need a model, and none is set up.', {
          'Set Up Model': () => runCommand('setUpModel'),
        });
      const calls = await vscode.window.showInputBox({
        title: 'Train Predictors with the Model',
        prompt: 'How many calls may it make? Tips, and commands and errors of past sessions, are sent.',
        value: '20',
        validateInput: (text) => (/^\d{1,4}$/.test(text) ? undefined : 'Give a whole number'),
      });
      if (!calls) return;
      inform(await withProgress('Training', (progress) => core.run('train', [project, Number(calls)], progress)), {
        'Replay History': () => runCommand('replay'),
      });
    },
  });
}
