import * as vscode from 'vscode';
import { registerTrustedCommands, runCommand } from '../commands';
import {} from '../learning';
import { inform } from '../messages';
import { showMarkdown } from '../preview';
import type { Projects } from '../projects';
import { withProgress } from '../progress';
import { askNumber } from '../questions';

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
      const calls = await askNumber(
        'Train Predictors with the Model',
        'How many calls may it make? Tips, and commands and errors of past sessions, are sent.',
        20,
      );
      inform(await withProgress('Training', (progress) => core.run('train', [project, calls], progress)), {
        'Replay History': () => runCommand('replay'),
      });
    },
  });
}
