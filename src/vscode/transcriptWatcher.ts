import * as vscode from 'vscode';
import { count } from '../core/text/phrases';
import { registerTrustedCommands, settings } from './commands';
import { logReport, showReport } from './learning';
import { inform, log, logError, mention } from './messages';
import type { OpenProject, Projects } from './projects';
import type { ExtractOptions, WatchEvent } from './worker/learningMethods';
import { describeRead, describeLearnt } from '../core/project/learning/describe';
import { withProgress } from './progress';
import { confirmPreview } from './tips/beforeSaving';
import type { LearnReport } from '../core/project/learning/learnReport';

/** A value that was set in a terminal stands until one is set here. */
const SET_IN_TERMINAL_TOO = ['sessionTokens', 'compactEvery'];

export function registerTranscriptWatcher(context: vscode.ExtensionContext, projects: Projects): void {
  const { core } = projects;
  const watches = new Map<OpenProject, vscode.CancellationTokenSource>();

  const read = (open: OpenProject, options: ExtractOptions): Thenable<LearnReport> =>
    withProgress('Learning from sessions', (progress) => core.run('scan', [open.project, options], progress));

  const scan = async (open: OpenProject, options: ExtractOptions = {}): Promise<void> => {
    const report = await read(open, options);
    await Promise.all([projects.refresh(open), core.call('rescan', open.project)]);
    if (report.sessions || report.unreadable.length) showReport(open, report);
    else inform('No session of this project was found. To learn from a file elsewhere, open it and run Extract Tips.');
  };

  const ask = (open: OpenProject, found: string, otherwise: () => unknown = () => undefined): void => {
    const answer = async (granted: boolean): Promise<unknown> => {
      await core.call('allowAgentFolders', open.project, granted);
      return granted ? scan(open) : otherwise();
    };
    const where = projects.all.length > 1 ? found.replace('this project', open.name) : found;
    inform(`${where} Learn from them? They are read on this machine only.`, {
      Learn: () => answer(true),
      "Don't Learn": () => answer(false),
    });
  };

  const onEvent = (open: OpenProject, event: WatchEvent): void => {
    const askedKey = `asked ${open.project.checkout.main}`;
    if ('error' in event) {
      log.error(event.error);
    } else if ('learnt' in event) {
      logReport(event.learnt);
      if (event.learnt.created.length) mention(`Learnt ${count(event.learnt.created.length, 'tip')}`);
      void projects.refresh(open);
    } else if (!context.workspaceState.get(askedKey)) {
      void context.workspaceState.update(askedKey, true);
      ask(open, event.unasked);
    }
  };

  const watch = async (open: OpenProject, changed: string[] = []): Promise<void> => {
    watches.get(open)?.cancel();
    if (open.isSample || !vscode.workspace.isTrusted) return;
    const stop = new vscode.CancellationTokenSource();
    watches.set(open, stop);
    open.closed.token.onCancellationRequested(() => stop.cancel());
    const configured = settings(open.uri);
    const setHere = SET_IN_TERMINAL_TOO.filter((name) => {
      const { globalValue, workspaceValue, workspaceFolderValue } = configured.inspect<number>(name) ?? {};
      return changed.includes(name) || (workspaceFolderValue ?? workspaceValue ?? globalValue) !== undefined;
    });
    await core.call('writeSettings', open.project, {
      transcriptGlobs: configured.get<string[]>('transcriptGlobs'),
      learnInBackground: configured.get<boolean>('learnInBackground'),
      ...Object.fromEntries(setHere.map((name) => [name, configured.get<number>(name)])),
    });
    if (stop.token.isCancellationRequested || !configured.get('learnInBackground')) return;
    // The core watches the folders it knows. The editor also sees new ones, anywhere in the workspace.
    const created = vscode.workspace.createFileSystemWatcher(
      new vscode.RelativePattern(open.uri, '**'),
      false,
      true,
      true,
    );
    created.onDidCreate(
      ({ fsPath }) =>
        void (
          /[\\/](?:node_modules|\.git)[\\/]/.test(fsPath) || core.call('hint', open.project, fsPath).catch(logError)
        ),
    );
    try {
      await core.run('watchTranscripts', [open.project], {
        token: stop.token,
        onEvent: (event) => onEvent(open, event),
      });
    } finally {
      created.dispose();
    }
  };

  const start = (open: OpenProject): void => void watch(open).catch(logError);
  context.subscriptions.push(
    projects.onDidOpen(start),
    vscode.workspace.onDidGrantWorkspaceTrust(() => projects.folders.forEach(start)),
    vscode.workspace.onDidChangeConfiguration((change) => {
      const affects = (name: string): boolean => change.affectsConfiguration(`trajectoryTips.${name}`);
      const changed = ['transcriptGlobs', 'learnInBackground', ...SET_IN_TERMINAL_TOO].filter(affects);
      if (!changed.length) return;
      for (const open of projects.folders) watch(open, changed).catch(logError);
    }),
  );

  registerTrustedCommands(context, {
    async scan() {
      const open = await projects.chooseOwn();
      const found = (await core.call('mayReadAgentFolders', open.project))
        ? undefined
        : await core.call('describeAgentSessions', open.project);
      if (found) ask(open, found, () => scan(open));
      else await scan(open);
    },
    async previewScan() {
      const open = await projects.chooseOwn();
      const preview = await read(open, { byRuleOnly: true, dryRun: true });
      if (!preview.created.length && !preview.strengthened.length)
        inform(`${describeRead(preview)} ${describeLearnt(preview)}`);
      else if (await confirmPreview(preview)) await scan(open, { byRuleOnly: true });
    },

    async forgetConsent() {
      const { project } = await projects.chooseOwn();
      await core.call('allowAgentFolders', project, false);
      await core.call('rescan', project);
      inform("The agents' own folders will not be read for this project. The tips learnt so far stay.");
    },
  });
}
