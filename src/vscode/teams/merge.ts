import * as vscode from 'vscode';
import type { MergeReport } from '../../core/project/teams/report';
import { capitalise, count, oneLine } from '../../core/text/phrases';
import { registerTrustedCommands, runCommand } from '../commands';
import { inform, log, logError, withoutIcons } from '../messages';
import type { OpenProject, Projects } from '../projects';
import { whileBusy } from '../progress';
import { pickFolders } from '../questions';

/** A quick pick with thousands of rows is slow to draw. What needs a person comes first. */
const SHOWN = 500;

/** Tells how a merge or a sync went, and offers the next step. */
export function announce(open: OpenProject, message: string, report?: MergeReport, warnings: string[] = []): void {
  const skipped = [
    ...warnings,
    ...(report?.faults ?? []).map(({ path, line, message }) => `${path}:${line}: ${message}`),
  ];
  for (const line of skipped) log.warn(line);
  const parts = [
    message,
    report?.changes.some(({ repaired }) => repaired) && 'Stage the repaired files to go on with your git merge.',
    report?.contested && `Held until you choose: ${count(report.contested, 'tip')}.`,
    skipped.length && `${count(skipped.length, 'tip')} could not be read.`,
  ];
  inform(parts.filter(Boolean).join(' '), {
    ...(report?.contested && { 'Resolve Contradictions': () => runCommand('resolveConflicts', open.uri) }),
    ...(skipped.length && { 'Show Log': () => log.show() }),
  });
}

/** Shows every change under one row that agrees to them all. */
export async function agreesTo({ changes, summary }: MergeReport, title: string, action: string): Promise<boolean> {
  const agree = { label: `$(check) ${action}`, description: summary, alwaysShow: true };
  const rows = changes
    .slice(0, SHOWN)
    .flatMap(({ kind, id, content, notes }, i): vscode.QuickPickItem[] => [
      ...(kind === changes[i - 1]?.kind ? [] : [{ label: kind, kind: vscode.QuickPickItemKind.Separator }]),
      { label: withoutIcons(oneLine(content, 160)), detail: withoutIcons([id, ...notes].join(' · ')) },
    ]);
  const picker = vscode.window.createQuickPick();
  const shown = changes.length > SHOWN ? `The first ${SHOWN} changes` : 'Nothing has been changed yet';
  Object.assign(picker, {
    title,
    items: [agree, ...rows],
    placeholder: shown,
    matchOnDetail: true,
    ignoreFocusOut: true,
  });
  picker.show();
  try {
    return await new Promise((resolve) => {
      picker.onDidAccept(() => picker.selectedItems[0] === agree && resolve(true));
      picker.onDidHide(() => resolve(false));
    });
  } finally {
    picker.dispose();
  }
}

export function registerMerge(context: vscode.ExtensionContext, projects: Projects): void {
  const { core } = projects;

  const merge = async (open: OpenProject, sources: string[]): Promise<void> => {
    const run = (options: { dryRun?: boolean; previewed?: string }): Thenable<MergeReport> =>
      whileBusy('Merging tips', core.call('mergeStores', open.project, sources, options));
    const preview = await run({ dryRun: true });
    if (!preview.changes.length) return announce(open, `${capitalise(preview.summary)}.`, preview);
    if (!(await agreesTo(preview, 'Merge Tips', 'Merge'))) return;
    const report = await run({ previewed: preview.digest });
    await projects.refresh(open);
    announce(open, `Merged: ${report.summary}.`, report);
  };

  context.subscriptions.push(
    projects.onDidOpen(
      ({ project }) => vscode.workspace.isTrusted && core.call('followDriverUpdate', project).catch(logError),
    ),
  );

  registerTrustedCommands(context, {
    async mergeStore() {
      const open = await projects.choose();
      await merge(
        open,
        await pickFolders({
          title: 'A checkout, or a folder of tips',
          openLabel: 'Preview Merge',
          canSelectMany: true,
        }),
      );
    },
    repairStore: async () => merge(await projects.choose(), []),

    async mergeDriver() {
      await core.call('installMergeDriver', (await projects.choose()).project);
      inform('Git now merges tip files in this clone, and adds up their feedback. Each teammate sets this up once.');
    },
    async removeMergeDriver() {
      await core.call('removeMergeDriver', (await projects.choose()).project);
      inform('Git merges tip files as plain text again.');
    },
  });
}
