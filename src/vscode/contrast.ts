import * as vscode from 'vscode';
import type { Comparison } from '../core/project/learning/contrastRuns';
import { count } from '../core/text/phrases';
import type { Input } from '../core/transcripts/source';
import { registerTrustedCommands, runCommand } from './commands';
import { inputOf } from './inputs';
import {} from './learning';
import { inform, log, withoutIcons } from './messages';
import type { OpenProject, Projects } from './projects';
import { askDomain, confirmTips } from './tips/beforeSaving';
import type { ExtractOptions } from './worker/learningMethods';
import { withProgress } from './progress';
import { answerTo, pickMany } from './questions';

export function registerContrast(context: vscode.ExtensionContext, projects: Projects): void {
  const pickSessions = async (): Promise<vscode.Uri[]> => {
    const { sessions } = await projects.core.call('sessionsOverview', (await projects.choose()).project);
    if (sessions.length < 2)
      return answerTo(vscode.window.showOpenDialog({ openLabel: 'Contrast', canSelectMany: true }));
    const items = sessions.map(({ task, path, agent, date }) => ({
      label: withoutIcons(task ?? path),
      detail: `${agent} · ${date.slice(0, 10)}`,
      path,
    }));
    const picked = await pickMany(items, {
      title: 'Contrast Sessions',
      placeHolder: 'Tick two runs of a similar task',
    });
    return picked.map(({ path }) => vscode.Uri.file(path));
  };

  const runsOf = async (selected: unknown): Promise<[OpenProject, Input[]]> => {
    const uris = Array.isArray(selected) && selected.length > 1 ? (selected as vscode.Uri[]) : await pickSessions();

    return [await projects.choose(uris[0]), uris.map(inputOf)];
  };

  const run = (open: OpenProject, inputs: Input[], options: ExtractOptions): Thenable<Comparison[]> =>
    withProgress('Contrasting', (progress) => projects.core.run('contrast', [open.project, inputs, options], progress));

  const contrast = async (open: OpenProject, inputs: Input[], options: ExtractOptions = {}): Promise<void> => {
    const comparisons = await run(open, inputs, options);
    await projects.refresh(open);
    showComparisons(comparisons);
  };

  registerTrustedCommands(context, {
    contrast: async (_clicked: unknown, selected: unknown) => contrast(...(await runsOf(selected))),

    async previewContrast(_clicked: unknown, selected: unknown) {
      const [open, inputs] = await runsOf(selected);

      const options = { domain: await askDomain('Preview Contrast'), byRuleOnly: true };
      const comparisons = await run(open, inputs, { ...options, dryRun: true });
      const rows = comparisons.flatMap(({ comparison, tips }) => tips.map((tip) => ({ tip, note: comparison })));
      if (!rows.length) showComparisons(comparisons);
      else if (await confirmTips('Preview Contrast', rows)) await contrast(open, inputs, options);
    },
  });
}

function showComparisons(comparisons: Comparison[]): void {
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
}
