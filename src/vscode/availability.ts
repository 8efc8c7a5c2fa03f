// The facts on which the manifest offers a command, or ticks a step of the walkthrough.
import type * as vscode from 'vscode';
import { onDidRunCommand, setContext } from './commands';
import { logError } from './messages';
import type { Projects } from './projects';

export function registerAvailability(context: vscode.ExtensionContext, projects: Projects): void {
  const followTips = (): void => {
    const rows = projects.all.flatMap(({ overview }) => overview?.rows ?? []);
    const facts = {
      hasTips: rows.length > 0,
      hasOwnTips: projects.all.some(({ isSample, overview }) => !isSample && overview?.rows.length),
      hasHeld: rows.some(({ status }) => status === 'held'),
      hasGuards: rows.some(({ guard }) => guard),
      hasPersonal: rows.some(({ personal }) => personal),
    };
    for (const [name, value] of Object.entries(facts)) setContext(name, value);
  };
  const followSetUp = (): void => {
    const own = projects.all.flatMap(({ isSample, project }) => (isSample ? [] : [project]));
    projects.core
      .call('whatIsSetUp', own)
      .then((facts) => Object.entries(facts).forEach(([name, value]) => setContext(name, value)), logError);
  };
  context.subscriptions.push(
    projects.onDidChangeTips(followTips),
    projects.onDidRefresh(followSetUp),
    onDidRunCommand(followSetUp),
  );
}
