import * as vscode from 'vscode';
import { groupBy } from '../core/text/collections';
import { Problem } from '../core/text/problem';
import type { Input } from '../core/transcripts/source';
import { registerTrustedCommands } from './commands';
import { inputOf, targetsOf } from './inputs';
import { showReport } from './learning';
import { withoutIcons } from './messages';
import type { OpenProject, Projects } from './projects';
import { askDomain, confirmPreview } from './tips/beforeSaving';
import type { ExtractOptions } from './worker/learningMethods';
import { withProgress } from './progress';
import { pick } from './questions';
import type { LearnReport } from '../core/project/learning/learnReport';

export function registerExtract(context: vscode.ExtensionContext, projects: Projects): void {
  const run = (open: OpenProject, inputs: Input[], options: ExtractOptions): Thenable<LearnReport> =>
    withProgress('Extracting tips', (progress) =>
      projects.core.run('extract', [open.project, inputs, options], progress),
    );

  const extract = async (open: OpenProject, inputs: Input[], options: ExtractOptions = {}): Promise<void> => {
    const report = await run(open, inputs, options);
    await projects.refresh(open);
    showReport(open, report);
  };

  registerTrustedCommands(context, {
    async extract(clicked: unknown, selected: unknown) {
      // In a multi-root workspace, each file teaches the project that it is in.
      for (const uris of groupBy(await targetsOf(clicked, selected, 'Extract Tips'), (uri) =>
        vscode.workspace.getWorkspaceFolder(uri),
      ).values()) {
        await extract(await projects.choose(uris[0]), uris.map(inputOf));
      }
    },

    async extractSelection() {
      const editor = vscode.window.activeTextEditor;
      if (!editor || editor.selection.isEmpty)
        throw new Problem('Select the part of a transcript or write-up to learn from.');
      const { start, end } = editor.selection;
      const range = { first: start.line + 1, last: end.line + Number(end.character > 0) };
      await extract(await projects.choose(), [inputOf(editor.document.uri)], { range });
    },

    async extractWithOptions(clicked: unknown, selected: unknown) {
      const uris = await targetsOf(clicked, selected, 'Preview Tips');
      const [open, inputs] = [await projects.choose(uris[0]), uris.map(inputOf)];
      const section = await pickSection(projects, inputs);

      const options = { section, domain: await askDomain('Preview Tips'), byRuleOnly: true };
      const preview = await run(open, inputs, { ...options, dryRun: true });
      if (!preview.created.length && !preview.strengthened.length) showReport(open, preview);
      else if (await confirmPreview(preview)) await extract(open, inputs, options);
    },
  });
}

/** Undefined for the whole file. */
async function pickSection({ core }: Projects, [input, ...others]: Input[]): Promise<string | undefined> {
  const isMarkdown =
    input !== undefined && !others.length && (typeof input !== 'string' || /\.(?:md|markdown|txt)$/i.test(input));
  const headings = isMarkdown ? await core.call('headingsOf', input) : [];
  if (!headings.length) return undefined;
  const items = [
    { label: 'The whole file', section: undefined },
    ...headings.map(({ level, text }) => ({ label: withoutIcons(`${'#'.repeat(level)} ${text}`), section: text })),
  ];
  const picked = await pick(items, { title: 'Which part?' });
  return picked.section;
}
