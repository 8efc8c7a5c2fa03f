import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Progress } from './worker/protocol';

/** For long work, which can be cancelled. */
export function withProgress<T>(
  title: string,
  work: (options: { token: vscode.CancellationToken; onEvent: (progress: Progress) => void }) => Promise<T>,
): Thenable<T> {
  return vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    (progress, token) => {
      let shown = 0;
      const onEvent = ({ done, total, name }: Progress): void => {
        const percent = Math.floor((100 * done) / total);
        if (done && percent === shown) return;
        progress.report({
          message: total > 1 ? `${done + 1} of ${total}` : basename(name).replace(/[[\]]/g, ''),
          increment: percent - shown || undefined,
        });
        shown = percent;
      };
      return work({ token, onEvent });
    },
  );
}

/** For work that takes a moment. */
export function whileBusy<T>(title: string, work: Promise<T>): Thenable<T> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, () => work);
}
