import * as vscode from 'vscode';
import { registerCommands, registerTrustedCommands } from '../commands';
import { inform, mention } from '../messages';
import { showMarkdown } from '../preview';
import type { OpenProject, Projects } from '../projects';

/** Offers to turn experiments on, or to turn them off. With `onlyOn`, nothing is said where they already are. */
export async function offerExperiments({ core }: Projects, { project }: OpenProject, onlyOn = false): Promise<void> {
  const { on, offer } = await core.call('experiment', project);
  const change = async (): Promise<void> => {
    await core.call('writeSettings', project, { experiments: !on });
    mention(`Experiments are ${on ? 'off' : 'on'}`);
  };
  if (!on) inform(offer, { 'Turn Experiments On': change });
  else if (!onlyOn)
    inform('Experiments are on. What they have shown so far is kept.', { 'Turn Experiments Off': change });
}

export function registerExperiment(context: vscode.ExtensionContext, projects: Projects): void {
  registerCommands(context, {
    experiment: async () =>
      showMarkdown('Experiment', (await projects.core.call('experiment', (await projects.choose()).project)).report),
  });
  registerTrustedCommands(context, {
    toggleExperiments: async () => offerExperiments(projects, await projects.choose()),
  });
}
