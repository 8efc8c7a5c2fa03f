import * as vscode from 'vscode';
import type { Evidence } from '../../core/tips/tip';
import { openAt, registerCommands } from '../commands';
import { warn } from '../messages';
import type { OpenProject, Projects } from '../projects';
import { chooseTopic, type TopicRef } from './picker';
import { Page } from '../page';
import { openTip } from '../tips/open';

export function registerTopicTimeline(context: vscode.ExtensionContext, projects: Projects): void {
  const { core } = projects;
  const page = new Page('topic', 'revealSource');
  let shown: { open: OpenProject; cited: Evidence[] } | undefined;

  registerCommands(context, {
    async showTopic(given?: TopicRef) {
      const { open, name } = await chooseTopic(projects, given);
      const { title, html, cited, faults } = await core.call('topicPage', open.project, name);
      shown = { open, cited };
      page.show(`Topic: ${title}`, html);
      if (faults[0]) warn(faults[0]);
    },

    // The page's links name only a number, so they can open nothing but the evidence of the note that is shown.
    async revealSource(number: unknown) {
      const evidence = shown?.cited[Number(number)];
      if (!shown || !evidence) return;
      const { project } = shown.open;
      if (!evidence.session) return openTip(core, project, evidence.id);
      const { path, line } = await core.call('locateEvidence', project, evidence);
      await openAt(path, line);
    },
  });
}
