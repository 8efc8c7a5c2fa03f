// What can be done to one tip. From the tree a command gets its tip; from the palette it asks for one.
import * as vscode from 'vscode';
import { oneLine } from '../../core/text/phrases';
import { Problem } from '../../core/text/problem';
import { badgeOf, describeEffectiveness, type Verdict } from '../../core/tips/effectiveness';
import { openAt, registerCommands, registerTrustedCommands } from '../commands';
import { inform, mention, withoutIcons } from '../messages';
import type { OpenProject, Projects } from '../projects';
import type { TipRow } from '../worker/views';
import { pickTip } from './picker';
import type { TipNode } from './tree';
import { pick } from '../questions';
import { openTip } from './open';

type Action = (open: OpenProject, id: string) => Promise<unknown>;

/** Makes commands that act on one tip. */
export const tipCommand =
  (projects: Projects) =>
  (title: string, action: Action, only?: (row: TipRow) => boolean) =>
  async (node?: TipNode): Promise<void> => {
    const { open, row } = node?.kind === 'tip' ? node : await pickTip(projects, title, { only });
    await action(open, row.id);
    await projects.refresh(open);
  };

export function registerTipActions(context: vscode.ExtensionContext, projects: Projects): void {
  const { core } = projects;
  const onTip = tipCommand(projects);

  const feedback =
    (verdict: Verdict): Action =>
    async ({ project }, id) => {
      const tip = await core.call('giveFeedback', project, id, verdict);
      mention(`Now ${badgeOf(tip, new Date())}: ${describeEffectiveness(tip.effectiveness)}`);
    };

  const restore: Action = async (open, id) => {
    await core.call('restoreTip', open.project, id);
    await projects.refresh(open);
  };

  registerCommands(context, {
    openTip: onTip('Open Tip File', ({ project }, id) => openTip(core, project, id)),
    showEvidence: onTip(
      'Go to Evidence',
      (open, id) => showEvidence(projects, open, id),
      ({ sessions }) => sessions > 0,
    ),
    copyTip: onTip(
      'Copy Tip',
      async ({ project }, id) => {
        const { tip } = await core.call('tipDetails', project, id);
        if (tip.status !== 'active') throw new Problem(`This tip is ${tip.status}, so it is not given to agents.`);
        await vscode.env.clipboard.writeText((await core.call('measureBlock', [{ tip, form: 'full' }])).text);
        mention('Copied the tip');
      },
      ({ status }) => status === 'active',
    ),
  });

  registerTrustedCommands(context, {
    helped: onTip('Which tip helped?', feedback('success')),
    didNotHelp: onTip("Which tip didn't help?", feedback('failure')),
    notRelevant: onTip('Which tip was not relevant?', feedback('irrelevant')),
    approve: onTip(
      'Approve Held Tip',
      (open, id) => approve(projects, open, id),
      ({ status }) => status === 'held',
    ),
    guard: onTip(
      'Which tip should refuse a call once?',
      async ({ project }, id) => inform(await core.call('changeGuard', project, id, true)),
      ({ status, guard }) => status === 'active' && !guard,
    ),
    unguard: onTip(
      'Turn Guard Off',
      async ({ project }, id) => mention(await core.call('changeGuard', project, id, false)),
      ({ guard }) => guard === true,
    ),
    share: onTip('Share with Team', async ({ project }, id) => {
      const path = await core.call('shareTip', project, id);
      inform(`Commit ${vscode.workspace.asRelativePath(path)} to give this tip to your team.`, {
        'Open Source Control': () => vscode.commands.executeCommand('workbench.view.scm'),
      });
    }),
    dismiss: onTip('Dismiss Tip', async (open, id) => {
      const { content } = await core.call('dismissTip', open.project, id);
      inform(`Dismissed, and it will not be learnt again: ${oneLine(content, 80)}`, { Undo: () => restore(open, id) });
    }),
    async restore() {
      const open = await projects.choose();
      const archive = (await core.call('readArchive', open.project)).filter(({ tip }) => tip.status !== 'superseded');
      if (!archive.length) return inform('No tip has been dismissed in this project.');
      const items = archive.map(({ tip }) => ({ label: withoutIcons(oneLine(tip.content, 160)), description: tip.id }));
      const picked = await pick(items, {
        title: 'Restore Dismissed Tip',
        matchOnDescription: true,
      });
      await restore(open, picked.description);
    },
  });
}

/** A row shows only a tip's first words, and the risk can be in its steps. */
async function approve({ core }: Projects, { project }: OpenProject, id: string): Promise<void> {
  const { tip } = await core.call('tipDetails', project, id);
  const detail = [
    tip.content,
    tip.steps.map((step, i) => `${i + 1}. ${step}`).join('\n'),
    tip.held_because && `It is held because ${tip.held_because}.`,
  ];
  const choice = await vscode.window.showWarningMessage(
    'Give this tip to agents?',
    { modal: true, detail: detail.filter(Boolean).join('\n\n') },
    'Approve',
  );
  if (choice) await core.call('approveTip', project, id);
}

async function showEvidence({ core }: Projects, { project }: OpenProject, id: string): Promise<void> {
  const { tip } = await core.call('tipDetails', project, id);
  const items = tip.evidence.toReversed().map((evidence) => ({
    evidence,
    label: withoutIcons(evidence.excerpt),
    detail: withoutIcons(`${evidence.date.slice(0, 10)} · step ${evidence.step} of ${evidence.session}`),
  }));
  const [latest, ...earlier] = items;
  if (!latest) return inform('This tip was not learnt from a transcript, so it has no evidence.');
  const picked = !earlier.length ? latest : await pick(items, { title: 'Go to Evidence', matchOnDetail: true });

  const { path, line } = await core.call('locateEvidence', project, picked.evidence);
  await openAt(path, line);
}
