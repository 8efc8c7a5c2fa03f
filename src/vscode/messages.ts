import * as vscode from 'vscode';
import { printable } from '../core/text/phrases';
import { describeError, isExpected } from '../core/text/problem';

export const log = vscode.window.createOutputChannel('Trajectory Tips', { log: true });

/** A notification renders `[text](command:…)` as a link, and tips and transcripts can hold anything. */
const inert = (text: string): string => printable(text).replaceAll('](', ']\u200b(').replaceAll('`', '');

type Actions = Record<string, () => unknown>;

function offer(
  show: (message: string, ...items: string[]) => Thenable<string | undefined>,
  message: string,
  actions: Actions,
): void {
  // The command that showed it is done; nothing waits for the click.
  Promise.resolve(show(inert(message), ...Object.keys(actions)))
    .then((choice) => choice && actions[choice]?.())
    .catch(reportError);
}

export function inform(message: string, actions: Actions = {}): void {
  offer(vscode.window.showInformationMessage, message, actions);
}

export function warn(message: string, actions: Actions = {}): void {
  offer(vscode.window.showWarningMessage, message, actions);
}

/** For a result that needs nothing from the user. */
export function mention(message: string): void {
  vscode.window.setStatusBarMessage(`$(lightbulb) ${withoutIcons(message)}`, 5000);
}

export function logError(error: unknown): void {
  if (!(error instanceof vscode.CancellationError))
    log.error(isExpected(error) ? describeError(error) : (error as Error));
}

export function reportError(error: unknown): void {
  if (error instanceof vscode.CancellationError) return;
  logError(error);
  offer(
    vscode.window.showErrorMessage,
    describeError(error),
    isExpected(error) ? {} : { 'Show Log': () => log.show() },
  );
}

/** In a quick pick, `$(pwd)` would be drawn as an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll('$(', '\\$(');
}
