// For people with no model: the prompt goes out through the clipboard, and the reply comes back the same way.
import * as vscode from 'vscode';
import { Problem } from '../../core/text/problem';
import { registerTrustedCommands, runCommand } from '../commands';
import { inputOf, targetsOf } from '../inputs';
import { showReport } from '../learning';
import { inform } from '../messages';
import type { Projects } from '../projects';

export function registerAnyChat(context: vscode.ExtensionContext, projects: Projects): void {
  let asked: vscode.Uri | undefined;

  registerTrustedCommands(context, {
    async copyPrompt(clicked: unknown) {
      const [uri] = await targetsOf(clicked, undefined, 'Copy Extraction Prompt', false);
      const { project } = await projects.choose(uri);
      await vscode.env.clipboard.writeText(await projects.core.call('extractionPrompt', project, inputOf(uri)));
      asked = uri;
      inform('Paste the prompt into any chat, and copy its reply.', {
        'Paste Extraction Reply': () => runCommand('pasteReply'),
      });
    },

    async pasteReply() {
      const uri = asked ?? (await targetsOf(undefined, undefined, 'Paste Extraction Reply', false))[0];
      const reply = await vscode.env.clipboard.readText();
      if (reply.startsWith('<trajectory-tips-request>'))
        throw new Problem("The clipboard still holds the prompt. Copy the chat's reply first.");
      const open = await projects.choose(uri);
      const report = await projects.core.call('extractFromReply', open.project, inputOf(uri), reply);
      await projects.refresh(open);
      showReport(open, report);
    },
  });
}
