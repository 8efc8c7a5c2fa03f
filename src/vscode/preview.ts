// Read-only documents, for a report, or a change before it is made.
import * as vscode from 'vscode';

const SCHEME = 'trajectory-tips-preview';
const texts = new Map<string, string>();
let shown = 0;

export function registerPreviews(context: vscode.ExtensionContext): void {
  context.subscriptions.push(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ path }) => texts.get(path),
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && texts.delete(uri.path)),
  );
}

function documentOf(name: string, text: string): vscode.Uri {
  const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${++shown}/${name}` });
  texts.set(uri.path, text);
  return uri;
}

/** `name` picks the language. Gives a way to close the tab. */
export async function showChange(
  name: string,
  before: string,
  after: string,
  title: string,
): Promise<() => Promise<unknown>> {
  const modified = documentOf(name, after);
  await vscode.commands.executeCommand('vscode.diff', documentOf(name, before), modified, title);
  const isIt = ({ input }: vscode.Tab): boolean =>
    input instanceof vscode.TabInputTextDiff && input.modified.path === modified.path;
  return async () =>
    vscode.window.tabGroups.close(vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.filter(isIt)));
}

/** For a report in our own words and figures, with no outside text in it. */
export async function showMarkdown(title: string, text: string): Promise<void> {
  await vscode.commands.executeCommand('markdown.showPreview', documentOf(`${title}.md`, `# ${title}\n\n${text}`));
}
