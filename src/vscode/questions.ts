// Questions that a command can't go on without. Escape throws a CancellationError, which ends the command quietly.
import * as vscode from 'vscode';

export async function answerTo<T>(question: Thenable<T | undefined>): Promise<T> {
  const answer = await question;
  if (answer === undefined) throw new vscode.CancellationError();
  return answer;
}

export function pick<T extends vscode.QuickPickItem>(items: T[], options: vscode.QuickPickOptions): Promise<T> {
  return answerTo(vscode.window.showQuickPick(items, options));
}

export function pickMany<T extends vscode.QuickPickItem>(items: T[], options: vscode.QuickPickOptions): Promise<T[]> {
  return answerTo(vscode.window.showQuickPick(items, { ...options, canPickMany: true }));
}

/** The box stays open while the user fetches the answer from another window. A password is not trimmed. */
export async function ask(title: string, prompt: string, options: vscode.InputBoxOptions = {}): Promise<string> {
  const text = await answerTo(vscode.window.showInputBox({ title, prompt, ignoreFocusOut: true, ...options }));
  return options.password ? text : text.trim();
}

export async function askNumber(title: string, prompt: string, value: number): Promise<number> {
  const validateInput = (text: string): string | undefined =>
    /^\d{1,9}$/.test(text.trim()) ? undefined : 'Give a whole number';
  return Number(await ask(title, prompt, { value: String(value), validateInput }));
}

export async function pickFolders(options: vscode.OpenDialogOptions = {}): Promise<string[]> {
  const uris = await answerTo(
    vscode.window.showOpenDialog({ ...options, canSelectFolders: true, canSelectFiles: false }),
  );
  return uris.map(({ fsPath }) => fsPath);
}

/** For a picker that the walkthrough opens. That page takes the focus back as it draws, which would close the picker. */
export const FROM_WALKTHROUGH = { ignoreFocusOut: true };
