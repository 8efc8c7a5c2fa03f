import { basename } from 'node:path';
import * as vscode from 'vscode';
import { openAt, registerCommands, registerTrustedCommands, runCommand } from '../commands';
import { inputOf, targetsOf } from '../inputs';
import {} from '../learning';
import { inform, warn } from '../messages';
import type { Projects } from '../projects';
import { Page } from '../page';
import { withProgress, whileBusy } from '../progress';

export function registerTimeline(context: vscode.ExtensionContext, projects: Projects): void {
  const page = new Page('timeline', 'revealLine');
  let shown: string | undefined;

  const show = (uri: vscode.Uri, { html, warning }: { html: string; warning?: string }): void => {
    shown = uri.fsPath;
    page.show(`Session: ${basename(uri.path)}`, html);
    if (warning) warn(warning);
  };

  registerTrustedCommands(context, {
    async analyzeWithModel(clicked: unknown) {
      const [uri] = await targetsOf(
        clicked ?? (page.isActive && shown ? vscode.Uri.file(shown) : undefined),
        undefined,
        'Analyze Session',
        false,
      );
      const { project } = await projects.choose(uri);
      if (!(await projects.core.call('modelStatus', project)).hasModel)
        return inform('No model is set up.', { 'Set Up Model': () => runCommand('setUpModel') });
      show(
        uri,
        await withProgress('Asking the model', (progress) =>
          projects.core.run('timeline', [inputOf(uri), project], progress),
        ),
      );
    },
  });

  registerCommands(context, {
    async analyze(clicked: unknown) {
      const [uri] = await targetsOf(clicked, undefined, 'Analyze Session', false);
      show(uri, await whileBusy('Reading the session', projects.core.call('timeline', inputOf(uri))));
    },
    // The page's links name only a line, so they can open nothing but the transcript that is shown.
    revealLine: (line: unknown) => shown && openAt(shown, Number(line) || 1),
  });
}
