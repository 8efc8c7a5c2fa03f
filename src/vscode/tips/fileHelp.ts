// Completion and hovers in tip files. VS Code applies a YAML schema only through another extension, which most lack.
import { readFile } from 'node:fs/promises';
import { sep } from 'node:path';
import * as vscode from 'vscode';
import type { Projects } from '../projects';
import { fieldAt, hintsAt, type Schema } from './schemaHints';

const YAML_EXTENSION = 'redhat.vscode-yaml';
const YAML_FILES = { language: 'yaml', scheme: 'file' };

export function registerTipFileHelp(context: vscode.ExtensionContext, projects: Projects): void {
  let schema: Promise<Schema> | undefined;
  const schemaFor = ({ uri }: vscode.TextDocument): Promise<Schema> | undefined => {
    const isTip = uri.fsPath.includes(`${sep}.tips${sep}`)
      ? !vscode.extensions.getExtension(YAML_EXTENSION)
      : projects.holdsTip(uri);
    if (!isTip) return undefined;
    return (schema ??= readFile(context.asAbsolutePath('media/tip.schema.json'), 'utf8').then(
      (text) => JSON.parse(text) as Schema,
    ));
  };
  const linesOf = (document: vscode.TextDocument): string[] => document.getText().split(/\r?\n/);

  context.subscriptions.push(
    vscode.languages.registerCompletionItemProvider(YAML_FILES, {
      async provideCompletionItems(document, { line, character }) {
        const root = await schemaFor(document);
        const { Property, EnumMember } = vscode.CompletionItemKind;
        const hints = root ? hintsAt(root, linesOf(document), line, character) : [];
        return hints.map(({ kind, label, text, description }, i) => ({
          label,
          kind: kind === 'field' ? Property : EnumMember,
          insertText: new vscode.SnippetString(text),
          documentation: description,
          // The schema lists first what people write most.
          sortText: String(i).padStart(3, '0'),
        }));
      },
    }),
    vscode.languages.registerHoverProvider(YAML_FILES, {
      async provideHover(document, { line, character }) {
        const root = character <= document.lineAt(line).text.indexOf(':') ? await schemaFor(document) : undefined;
        const description = root && fieldAt(root, linesOf(document), line)?.description;
        return description ? new vscode.Hover(description) : undefined;
      },
    }),
  );
}
