import * as vscode from 'vscode';
import { count } from '../core/text/phrases';
import { registerTrustedCommands, runCommand } from './commands';
import { inputOf } from './inputs';
import { withProgress } from './learning';
import { inform, log, withoutIcons } from './messages';
import type { Projects } from './projects';

export function registerContrast(context: vscode.ExtensionContext, projects: Projects): void {
  const pickSessions = async (): Promise<vscode.Uri[] | undefined> => {
    const { sessions } = await projects.core.call('sessionsOverview', (await projects.choose()).project);
    if (sessions.length < 2) return vscode.window.showOpenDialog({ openLabel: 'Contrast', canSelectMany: true });
    const items = sessions.map(({ task, path, agent, date }) => ({
      label: withoutIcons(task ?? path),
      detail: `${agent} · ${date.slice(0, 10)}`,
      path,
    }));
    const picked = await vscode.window.showQuickPick(items, {
      title: 'Contrast Sessions',
      placeHolder: 'Tick two runs of a similar task',
      canPickMany: true,
    });
    return picked?.map(({ path }) => vscode.Uri.file(path));
  };

  registerTrustedCommands(context, {
    async contrast(_clicked: unknown, selected: unknown) {
      const uris = Array.isArray(selected) && selected.length > 1 ? (selected as vscode.Uri[]) : await pickSessions();
      if (!uris) return;
      const open = await projects.choose(uris[0]);
      const comparisons = await withProgress('Contrasting', (progress) =>
        projects.core.run('contrast', [open.project, uris.map(inputOf)], progress),
      );
      await projects.refresh(open);
      const differences = comparisons.flatMap(({ comparison, differences: some }) =>
        some.map((difference) => ({ comparison, ...difference })),
      );
      for (const { comparison, aspect, trajectory_a, trajectory_b } of differences)
        log.info(`${comparison}, ${aspect}. A: ${trajectory_a}. B: ${trajectory_b}.`);
      const tips = comparisons.flatMap((comparison) => comparison.tips);
      const found =
        tips[0]?.content ?? differences[0]?.insight ?? 'The runs share no subtask at which only one of them stumbled.';
      const saved = comparisons.reduce((sum, comparison) => sum + comparison.saved, 0);
      inform(
        [`${count(differences.length, 'difference')}, ${count(saved, 'new tip')}.`, found, comparisons[0]?.warning]
          .filter(Boolean)
          .join(' '),
        {
          ...(tips.length > 0 && { 'Show Tips': () => runCommand('tips.focus') }),
          ...(differences.length > 0 && { 'Show Differences': () => log.show() }),
        },
      );
    },
  });
}
