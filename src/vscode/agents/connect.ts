import { basename } from 'node:path';
import * as vscode from 'vscode';
import { registerTrustedCommands, runCommand } from '../commands';
import { offerExperiments } from '../effect/experiment';
import { inform } from '../messages';
import type { OpenProject, Projects } from '../projects';
import { showChange } from '../preview';
import { pick, FROM_WALKTHROUGH } from '../questions';

export function registerConnect(context: vscode.ExtensionContext, projects: Projects): void {
  const { core } = projects;

  const connect = async (open: OpenProject, agent: string): Promise<void> => {
    const { title, approval } = await core.call('connect', open.project, agent);
    await Promise.all([projects.refresh(open), core.call('rescan', open.project)]);
    inform(`${title} is connected. ${approval}`, { 'Show Status': () => runCommand('doctor') });
    await offerExperiments(projects, open, true);
  };

  registerTrustedCommands(context, {
    async connect() {
      const open = await projects.chooseOwn();
      const items = (await core.call('listAgents', open.project)).map(({ name, title, connected }) => ({
        name,
        label: title,
        description: connected ? 'connected' : undefined,
      }));
      const picked = await pick(items, {
        title: 'Connect Agent',
        placeHolder: 'You will see the change to its settings first',
        ...FROM_WALKTHROUGH,
      });
      const {
        title,
        before = '',
        after,
        notes,
        installation,
      } = await core.call('planConnection', open.project, picked.name);
      if (after === before) return connect(open, picked.name);
      const close = await showChange(basename(installation.file), before, after, `Connect ${title}`);
      const file = vscode.workspace.asRelativePath(installation.file);
      inform([`Add these hooks to ${file}?`, ...notes].join(' '), {
        Connect: () => close().then(() => connect(open, picked.name)),
        Cancel: close,
      });
    },

    async disconnect() {
      const open = await projects.chooseOwn();
      const connected = (await core.call('listAgents', open.project)).filter((agent) => agent.connected);
      if (!connected.length) return inform('No agent is connected to this project.');
      const items = connected.map(({ name, title }) => ({ name, label: title }));
      const picked = await pick(items, { title: 'Disconnect Agent' });
      await core.call('disconnect', open.project, picked.name);
      await projects.refresh(open);
      inform(`${picked.label} is disconnected, and its settings are as they were.`);
    },
  });
}
