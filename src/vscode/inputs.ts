import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Input } from '../core/transcripts/source';

/** What is on the screen counts: a file with unsaved changes, or with no file behind it, is read as text. */
export function inputOf(uri: vscode.Uri): Input {
  const document = vscode.workspace.textDocuments.find((each) => each.uri.toString() === uri.toString());
  return document && (document.isDirty || uri.scheme !== 'file')
    ? { name: basename(uri.path), text: document.getText() }
    : uri.fsPath;
}

/** The files that a menu passed; from the palette, the open one, or else those that the user picks. */
export async function targetsOf(
  clicked: unknown,
  selected: unknown,
  action: string,
  many = true,
): Promise<[vscode.Uri, ...vscode.Uri[]]> {
  const isUri = (value: unknown): value is vscode.Uri => value instanceof vscode.Uri;
  const passed = (many && Array.isArray(selected) && selected.length ? selected : [clicked]).filter(isUri);
  // A transcript too large to sync has no text editor, but it has a tab.
  const { input } = vscode.window.tabGroups.activeTabGroup.activeTab ?? {};
  const open = input instanceof vscode.TabInputText ? [input.uri] : undefined;
  const [first, ...rest] =
    (passed.length
      ? passed
      : (open ?? (await vscode.window.showOpenDialog({ openLabel: action, canSelectMany: many })))) ?? [];
  if (!first) throw new vscode.CancellationError();
  return [first, ...rest];
}
