import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';
import type { Evidence } from '../../core/tips/tip';
import { openAt, registerCommands } from '../commands';
import { warn } from '../messages';
import type { OpenProject, Projects } from '../projects';
import { chooseTopic, type TopicRef } from './picker';

/** One panel, reused as the preview tab of an editor is. */
export function registerTopicTimeline(context: vscode.ExtensionContext, projects: Projects): void {
  const { core } = projects;
  let panel: vscode.WebviewPanel | undefined;
  let shown: { open: OpenProject; cited: Evidence[] } | undefined;

  registerCommands(context, {
    async showTopic(given?: TopicRef) {
      const { open, name } = await chooseTopic(projects, given);
      const { title, html, cited, faults } = await core.call(
        'topicPage',
        open.project,
        name,
        randomBytes(16).toString('hex'),
      );
      if (!panel) {
        const where = { viewColumn: vscode.ViewColumn.Active, preserveFocus: true };
        const options = { enableFindWidget: true, enableCommandUris: ['trajectoryTips.revealSource'] };
        panel = vscode.window.createWebviewPanel('trajectoryTips.topic', '', where, options);
        panel.onDidDispose(() => (panel = undefined));
      }
      shown = { open, cited };
      panel.title = `Topic: ${title}`;
      panel.webview.html = html;
      panel.reveal(undefined, true);
      if (faults[0]) warn(faults[0]);
    },

    // The page's links name only a number, so they can open nothing but the evidence of the note that is shown.
    async revealSource(number: unknown) {
      const evidence = shown?.cited[Number(number)];
      if (!shown || !evidence) return;
      const { project } = shown.open;
      if (!evidence.session) return openAt((await core.call('tipDetails', project, evidence.id)).path);
      const { path, line } = await core.call('locateEvidence', project, evidence);
      await openAt(path, line);
    },
  });
}
