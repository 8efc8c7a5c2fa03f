import * as vscode from 'vscode';
import type { SessionOutcome } from '../../core/learning/analysis/outcome';
import { describeFailure, OUTCOME_NAMES } from '../../core/project/learning/describe';
import type { RecurringFailure, SessionSummary } from '../../core/project/sessions/sessions';
import { markdownText } from '../../core/text/markdown';
import { count, oneLine } from '../../core/text/phrases';
import { openAt, registerCommands, runCommand } from '../commands';
import { logError, withoutIcons } from '../messages';
import type { OpenProject, Projects } from '../projects';
import type { SessionsOverview } from '../worker/views';
import { ProjectTree, type ProjectNode } from '../projectTree';
import { pick } from '../questions';

type Node = { open: OpenProject } & (
  | { kind: 'older'; count: number }
  | { kind: 'failures'; failures: RecurringFailure[] }
  | { kind: 'failure'; failure: RecurringFailure }
  | { kind: 'session'; session: SessionSummary }
);

const ICONS: Record<SessionOutcome, string> = {
  clean_success: 'pass',
  inefficient_success: 'watch',
  recovery: 'debug-restart',
  failure: 'error',
  unknown: 'question',
};
/** Each row costs the extension host time. Older ones are reached through Open Session, which searches them all. */
const SHOWN_SESSIONS = 100;
const SHOWN_FAILURES = 5;

function summarise({ date, agent, outcome, tally, tips }: SessionSummary): string {
  const parts = [
    agent,
    date.slice(0, 10),
    OUTCOME_NAMES[outcome],
    tally.failed > 0 && `${tally.failed} failed`,
    tips.length > 0 && count(tips.length, 'tip'),
  ];
  return parts.filter(Boolean).join(' · ');
}

const titleOf = ({ task, path }: SessionSummary): string => oneLine(task ?? path.replace(/^.*[\\/]/, ''), 60);

const sessionNodes = (open: OpenProject, sessions: SessionSummary[]): Node[] =>
  sessions.map((session) => ({ kind: 'session', open, session }));

class SessionTree extends ProjectTree<SessionsOverview, Node> {
  protected fetch({ project }: OpenProject): Promise<SessionsOverview> {
    return this.projects.core.call('sessionsOverview', project, SHOWN_SESSIONS);
  }

  protected rootsOf(open: OpenProject, { sessions, failures, older }: SessionsOverview): Node[] {
    const repeated = failures.filter((failure) => failure.count > 1).slice(0, SHOWN_FAILURES);
    return [
      ...(repeated.length ? [{ kind: 'failures' as const, open, failures: repeated }] : []),
      ...sessionNodes(open, sessions),
      ...(older ? [{ kind: 'older' as const, open, count: older }] : []),
    ];
  }

  protected childrenOf({ open, ...node }: Node): Node[] {
    if (node.kind === 'session') return sessionNodes(open, node.session.subagents);
    return node.kind === 'failures' ? node.failures.map((failure) => ({ kind: 'failure', open, failure })) : [];
  }

  protected itemOf(node: Node): vscode.TreeItem {
    const { Expanded, Collapsed, None } = vscode.TreeItemCollapsibleState;
    const { store } = node.open.project;
    const command = { command: 'trajectoryTips.openSession', title: 'Open Session', arguments: [node] };
    if (node.kind === 'failures')
      return {
        id: `${store} failures`,
        label: 'What keeps failing',
        collapsibleState: Expanded,
        iconPath: new vscode.ThemeIcon('flame'),
      };
    if (node.kind === 'older') {
      return {
        label: `Search ${count(node.count, 'older session')}…`,
        iconPath: new vscode.ThemeIcon('search'),
        command,
      };
    }
    if (node.kind === 'failure') {
      const { failure } = node;
      const times = `${count(failure.count, 'time')} in ${count(failure.sessions, 'session')}`;
      return {
        label: `${failure.count}× ${describeFailure(failure)}`,
        tooltip: `${failure.command}\n${failure.error}\n${times}`,
        contextValue: 'failure',
        accessibilityInformation: { label: `${describeFailure(failure)}, ${times}` },
        command,
      };
    }
    const { session } = node;
    return {
      id: `${store} ${session.id}`,
      label: titleOf(session),
      description: summarise(session),
      iconPath: new vscode.ThemeIcon(ICONS[session.outcome]),
      collapsibleState: session.subagents.length ? Collapsed : None,
      contextValue: 'session',
      accessibilityInformation: { label: `${titleOf(session)}, ${summarise(session)}` },
      command,
    };
  }

  resolveTreeItem(item: vscode.TreeItem, node: Node | ProjectNode): vscode.TreeItem {
    if (node.kind !== 'session') return item;
    const { task = '', tally, path } = node.session;
    const paragraphs = [
      task,
      summarise(node.session),
      `${count(tally.calls, 'call')}, ${tally.wastedCalls} wasted`,
      path,
    ];
    item.tooltip = new vscode.MarkdownString(paragraphs.filter(Boolean).map(markdownText).join('\n\n'));
    return item;
  }
}

export function registerSessionBrowser(context: vscode.ExtensionContext, projects: Projects): void {
  const tree = new SessionTree(projects);
  const view = vscode.window.createTreeView('trajectoryTips.sessions', { treeDataProvider: tree });
  const load = (): void => void (view.visible && tree.load().catch(logError));
  context.subscriptions.push(view, projects.onDidRefresh(load), view.onDidChangeVisibility(load));

  const pathOf = async (node?: Node): Promise<string> => {
    if (node?.kind === 'session') return node.session.path;
    if (node?.kind === 'failure')
      return (await projects.core.call('locateEvidence', node.open.project, node.failure.evidence)).path;
    const { sessions } = await projects.core.call(
      'sessionsOverview',
      (node?.open ?? (await projects.choose())).project,
    );
    const items = sessions.map((session) => ({
      session,
      label: withoutIcons(titleOf(session)),
      detail: summarise(session),
    }));
    const picked = await pick(items, {
      title: 'Sessions',
      placeHolder: items.length ? '' : 'No session has been read yet',
      matchOnDetail: true,
    });
    return picked.session.path;
  };

  registerCommands(context, {
    openSession: async (node?: Node) => runCommand('analyze', vscode.Uri.file(await pathOf(node))),
    openTranscript: async (node?: Node) => openAt(await pathOf(node)),
  });
}
