import * as vscode from 'vscode';
import {} from '../learning';
import { withoutIcons } from '../messages';
import type { OpenProject, Projects } from '../projects';
import { withProgress } from '../progress';
import { pick } from '../questions';

export interface TopicRef {
  open: OpenProject;
  name: string;
}

/** The topic that a command was given, or else the one that the user picks. */
export async function chooseTopic(projects: Projects, given?: Partial<TopicRef>): Promise<TopicRef> {
  if (given?.open && given.name) return { open: given.open, name: given.name };
  const open = await projects.choose();
  if (vscode.workspace.isTrusted)
    await withProgress('Updating topic notes', (progress) =>
      projects.core.run('compact', [open.project, false], progress),
    );
  const rows = await projects.core.call('topicRows', open.project);
  const picked = await pick(
    rows.map(({ name, label, description }) => ({ name, label: withoutIcons(label), description })),
    { title: 'Topics', placeHolder: rows.length ? '' : 'There are no topics yet' },
  );
  return { open, name: picked.name };
}
