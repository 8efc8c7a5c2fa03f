// The questions of a preview, which are asked before any tip is saved.
import * as vscode from 'vscode';
import { count } from '../../core/text/phrases';
import type { Tip } from '../../core/tips/tip';
import { withoutIcons } from '../messages';
import { describeRead, describeLearnt } from '../../core/project/learning/describe';
import { ask } from '../questions';
import type { LearnReport } from '../../core/project/learning/learnReport';

/** Undefined for the default. */
export async function askDomain(title: string): Promise<string | undefined> {
  return (await ask(title, 'A domain for the new tips. Leave it empty to name it after the program.')) || undefined;
}

export async function confirmTips(title: string, rows: { tip: Tip; note: string }[]): Promise<boolean> {
  const save = { label: `$(save) Save ${count(rows.length, 'change')}` };
  const items = rows.map(({ tip, note }) => ({
    label: withoutIcons(tip.content),
    detail: withoutIcons([note, ...tip.steps].join(' · ')),
  }));
  const picked = await vscode.window.showQuickPick([save, ...items], {
    title,
    placeHolder: 'Nothing has been saved yet',
  });
  return picked === save;
}

export function confirmPreview(report: LearnReport): Promise<boolean> {
  return confirmTips(`${describeRead(report)} ${describeLearnt(report)}`, [
    ...report.created.map((tip) => ({ tip, note: tip.status === 'held' ? 'new, held' : 'new' })),
    ...report.strengthened.map((tip) => ({ tip, note: 'more evidence' })),
  ]);
}
