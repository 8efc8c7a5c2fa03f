import * as vscode from 'vscode';
import type { Choice, Conflict } from '../../core/project/teams/conflicts';
import { rowsOf } from '../../core/project/teams/describe';
import { count, oneLine } from '../../core/text/phrases';
import { registerTrustedCommands } from '../commands';
import { inform, mention, withoutIcons } from '../messages';
import { showChange } from '../preview';
import type { OpenProject, Projects } from '../projects';
import { chooseScope } from './reach';
import { pick } from '../questions';

/** Short lines fit half of a narrow editor. */
const folded = (text: string): string => text.replace(/(?=.{45})(.{1,44}) +/g, '$1\n');

async function pickConflict(conflicts: Conflict[]): Promise<Conflict> {
  const [first, ...others] = conflicts;
  if (first && !others.length) return first;
  const items = conflicts.map((conflict) => ({
    conflict,
    label: withoutIcons(oneLine(conflict.sides[0].content, 160)),
    detail: withoutIcons(`Against: ${oneLine(conflict.sides[1].content, 160)}`),
  }));
  return (await pick(items, { title: 'Resolve Contradictions', matchOnDetail: true })).conflict;
}

export function registerConflicts(context: vscode.ExtensionContext, projects: Projects): void {
  const { core } = projects;

  const show = async (open: OpenProject, conflict: Conflict): Promise<void> => {
    const rows = rowsOf(conflict);
    const [left = '', right = ''] = [0, 1].map((side) =>
      rows.map(([name, ...texts]) => `${name}:\n${folded(texts[side] ?? '')}\n`).join('\n'),
    );
    const close = await showChange('tip.txt', left, right, 'Contradiction: Left ↔ Right');
    const after = (action: () => Promise<unknown>) => async (): Promise<void> => {
      await action();
      await Promise.all([close(), projects.refresh(open)]);
      const { length } = await core.call('listConflicts', open.project);
      if (length) inform(`${count(length, 'contradiction')} left.`, { Next: () => resolve(open) });
      else mention('No contradiction is left');
    };
    const keep = (choice: Choice): (() => Promise<void>) =>
      after(() => core.call('resolveConflict', open.project, conflict.id, choice));
    const [first, second] = conflict.sides;
    // A narrow window draws the two sides one above the other, so they are named here too.
    const says = `Left: ${oneLine(first.content, 90)} Right: ${oneLine(second.content, 90)}`;
    inform(`Neither of these is given to agents until you choose. ${says}`, {
      'Keep Left': keep('left'),
      'Keep Right': keep('right'),
      'Keep Both': keep('both'),
      ...(first.id !== second.id && { 'Limit Left…': after(() => chooseScope(projects, open, first.id)) }),
    });
  };

  const resolve = async (open: OpenProject): Promise<void> => {
    const conflicts = await core.call('listConflicts', open.project);
    if (!conflicts.length) return inform('No tip is waiting for a choice.');
    await show(open, await pickConflict(conflicts));
  };

  registerTrustedCommands(context, {
    resolveConflicts: async (uri?: unknown) =>
      resolve(await projects.choose(uri instanceof vscode.Uri ? uri : undefined)),
  });
}
