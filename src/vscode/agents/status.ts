// The status bar item, and the report behind it.
import * as vscode from 'vscode';
import { describeDelivery, describeLastCall } from '../../agents/describe';
import type { Checkup } from '../../agents/doctor';
import { markdownText } from '../../core/text/markdown';
import { listOf, oneLine } from '../../core/text/phrases';
import { openAt, registerCommands, runCommand, setContext } from '../commands';
import { logError, warn, withoutIcons } from '../messages';
import type { OpenProject, Projects } from '../projects';
import { pick, FROM_WALKTHROUGH } from '../questions';
import { openTip } from '../tips/open';

type Item = vscode.QuickPickItem & { run?: () => unknown };

const PROOF_ICONS = { seen: 'check', missing: 'warning', pending: 'clock', unknown: 'question' };

const problemsIn = ({ agents, problems }: Checkup): string[] => [
  ...agents.flatMap(({ title, problems: own }) => own.map((problem) => `${title}: ${problem}`)),
  ...problems,
];

export function registerAgentStatus(context: vscode.ExtensionContext, projects: Projects): void {
  const { core } = projects;
  const item = vscode.window.createStatusBarItem('trajectoryTips.status', vscode.StatusBarAlignment.Right);
  item.name = 'Trajectory Tips';

  // A notice from before this window opened is about a session that is over.
  const [opened, told] = [new Date().toISOString(), new Set<string>()];
  const update = async (): Promise<void> => {
    const open = vscode.workspace.isTrusted ? projects.all.filter(({ isSample }) => !isSample) : [];
    const checkups = await Promise.all(open.map(({ project }) => core.call('checkUp', project)));
    const agents = checkups.flatMap((checkup) => checkup.agents);
    const problems = checkups.flatMap(problemsIn);
    const titles = [...new Set(agents.filter(({ files }) => files.length).map(({ title }) => title))];
    setContext('hasAgent', titles.length > 0);
    setContext(
      'delivered',
      agents.some(({ deliveries }) => deliveries.length),
    );
    const now = new Date();
    for (const { title, notices } of agents)
      for (const { at, notice } of notices)
        if (at > opened && !told.has(at) && told.add(at)) warn(`${title}: ${notice}`);
    const lines = agents.flatMap((agent) => [
      `${agent.title}: ${describeLastCall(agent, now)}`,
      ...agent.deliveries.slice(0, 1).map((delivery) => `Last delivery ${describeDelivery(delivery, now)}.`),
    ]);
    const label = titles.length
      ? `Tips: ${titles.length > 2 ? `${titles.length} agents` : listOf(titles)}`
      : 'Tips: connect an agent';
    item.text = `$(${problems.length ? 'warning' : 'lightbulb'}) ${label}`;
    item.tooltip = new vscode.MarkdownString(
      [...problems, ...lines].map(markdownText).join('\n\n') || 'A connected agent gets tips by itself.',
    );
    item.accessibilityInformation = { label: problems.length ? `${label}, needs attention` : label };
    item.command = `trajectoryTips.${titles.length ? 'doctor' : 'connect'}`;
    // With nothing to deliver and nobody to deliver to, it would only take room.
    if (titles.length || open.some(({ overview }) => overview?.rows.length)) item.show();
    else item.hide();
  };
  const prepare = (): void => {
    for (const { project } of vscode.workspace.isTrusted ? projects.all : [])
      core.call('prepareHooks', project).catch(logError);
  };
  context.subscriptions.push(
    item,
    projects.onDidRefresh(() => void update().catch(logError)),
    projects.onDidChangeTips(prepare),
  );

  const itemsFor = (open: OpenProject, { agents, problems }: Checkup): Item[] => {
    const now = new Date();
    const problemItem = (text: string): Item => ({
      label: `$(warning) ${withoutIcons(text)}`,
      run: () => runCommand('connect'),
    });
    const labelOf = (id: string): string => open.overview?.rows.find((row) => row.id === id)?.label ?? id;

    return [
      ...problems.map(problemItem),
      ...agents.flatMap((agent): Item[] => [
        { label: agent.title, kind: vscode.QuickPickItemKind.Separator },
        ...agent.files.map((file) => ({
          label: `$(plug) Connected in ${withoutIcons(vscode.workspace.asRelativePath(file))}`,
          detail: describeLastCall(agent, now),
          run: () => openAt(file),
        })),
        ...agent.problems.map(problemItem),
        ...agent.deliveries.map((delivery) => ({
          label: `$(${PROOF_ICONS[delivery.proof]}) ${describeDelivery(delivery, now)}`,
          detail: withoutIcons(oneLine(delivery.tips.map(({ id }) => labelOf(id)).join(' · '), 200)),
          run: () => delivery.tips[0] && openTip(core, open.project, delivery.tips[0].id),
        })),
      ]),
      { label: '', kind: vscode.QuickPickItemKind.Separator },
      { label: '$(add) Connect Agent…', run: () => runCommand('connect') },
      ...(agents.length
        ? [{ label: '$(debug-disconnect) Disconnect Agent…', run: () => runCommand('disconnect') }]
        : []),
    ];
  };

  registerCommands(context, {
    async doctor() {
      const open = await projects.chooseOwn();
      const checkup = await core.call('checkUp', open.project);
      const title = checkup.agents.length ? 'Agent Status' : 'No agent is connected to this project';
      await (await pick(itemsFor(open, checkup), { title, ...FROM_WALKTHROUGH })).run?.();
    },
  });
}
