// Where a tip applies: on which platforms, for which agents, and in how many projects.
import * as vscode from 'vscode';
import { AXES, describeScope, scopeOf, SPELLINGS } from '../../core/tips/scope';
import { registerTrustedCommands } from '../commands';
import { mention } from '../messages';
import type { OpenProject, Projects } from '../projects';
import { tipCommand } from '../tips/actions';
import { pickMany } from '../questions';

export async function chooseScope({ core }: Projects, { project }: OpenProject, id: string): Promise<void> {
  const scope = scopeOf((await core.call('tipDetails', project, id)).tip);
  const items = AXES.flatMap((axis) => [
    { axis, label: axis, kind: vscode.QuickPickItemKind.Separator },
    ...Object.keys(SPELLINGS[axis]).map((label) => ({ axis, label, picked: scope?.[axis]?.includes(label) })),
  ]);
  const picked = await pickMany(items, {
    title: 'Limit to Platforms or Agents',
    placeHolder: 'With nothing ticked, it applies everywhere',
  });
  const ticked = AXES.map(
    (axis) => [axis, picked.filter((item) => item.axis === axis).map(({ label }) => label)] as const,
  );
  const tip = await core.call('scopeTip', project, id, Object.fromEntries(ticked));
  mention(`Now for ${describeScope(tip) || 'every platform and agent'}`);
}

export function registerReach(context: vscode.ExtensionContext, projects: Projects): void {
  const { core } = projects;
  const onTip = tipCommand(projects);
  registerTrustedCommands(context, {
    scope: onTip('Limit to Platforms or Agents', (open, id) => chooseScope(projects, open, id)),
    promote: onTip(
      'Promote to Personal Tips',
      async ({ project }, id) => {
        const { tip, caution } = await core.call('previewPromotion', project, id);
        const detail = [tip.content, ...tip.steps, caution].filter(Boolean).join('\n\n');
        const question = 'Give this tip to agents in all of your projects?';
        if (!(await vscode.window.showInformationMessage(question, { modal: true, detail }, 'Promote'))) return;
        await core.call('promoteTip', project, id);
        mention('It now serves all of your projects');
      },
      ({ status, personal }) => status === 'active' && !personal,
    ),
    demote: onTip(
      'Keep Personal Tip in This Project Only',
      ({ project }, id) => core.call('demoteTip', project, id),
      ({ personal }) => personal,
    ),
  });
}
