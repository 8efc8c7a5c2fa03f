import { setImmediate } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Entry } from '../core/recall/block';
import { count, oneLine } from '../core/text/phrases';
import { badgeOf } from '../core/tips/effectiveness';
import { describeFilter, pickBlockFilter, type BlockFilter } from './blockFilter';
import { registerCommands, setContext, settings } from './commands';
import { log, mention, reportError, withoutIcons } from './messages';
import type { OpenProject, Projects } from './projects';
import { selectedText } from './search';
import type { Core } from './worker/client';
import { FROM_WALKTHROUGH } from './questions';

type Item = vscode.QuickPickItem & { entry: Entry };

const TITLE = 'Copy Injection Block';
const FORM_NAMES: Partial<Record<Entry['form'], string>> = { note: 'topic note: ', always: 'always in this project: ' };
const MAX_PROBLEMS = 5;
const PAUSE_MS = 400;

export function registerCopyInjection(context: vscode.ExtensionContext, projects: Projects): void {
  registerCommands(context, {
    async copyInjection(from: unknown, task: unknown) {
      const open = await projects.choose(from instanceof vscode.Uri ? from : undefined);
      let text: string | undefined = typeof task === 'string' ? task : selectedText();
      let filter: BlockFilter = {};
      await projects.refresh(open);
      while ((text = await new BlockPicker(projects.core, open, filter).show(text)) !== undefined)
        filter = await pickBlockFilter(open.overview?.rows ?? [], filter);
    },
  });
}

/** The open file and its worst problems. */
function editorContext(): string[] {
  const uri = vscode.window.activeTextEditor?.document.uri;
  if (!uri) return [];
  const problems = vscode.languages
    .getDiagnostics(uri)
    .filter(({ severity }) => severity <= vscode.DiagnosticSeverity.Warning)
    .sort((a, b) => a.severity - b.severity);
  return [
    vscode.workspace.asRelativePath(uri, false),
    ...problems.slice(0, MAX_PROBLEMS).map(({ message }) => message),
  ];
}

/** The reason is in each row, because the editor hides separators once something is typed. */
function itemOf(entry: Entry, reason: string): Item {
  const { tip } = entry;
  const detail = [reason, badgeOf(tip, new Date()), tip.steps[0] ?? tip.trigger].filter(Boolean).join(' · ');
  const plain = (text: string): string => withoutIcons(oneLine(text.replaceAll('`', ''), 200));
  return { entry, label: plain(tip.content), detail: plain(detail), alwaysShow: true };
}

/** The task is typed into the picker itself, and the tips and the token count follow each keystroke. */
class BlockPicker {
  private readonly picker = vscode.window.createQuickPick<Item>();
  private readonly context = editorContext();
  private readonly budget: number;
  private readonly title: string;
  /** What the user has ticked or unticked, by tip. It outlasts a change of the task. */
  private readonly choices = new Map<string, boolean>();
  private ticked = new Set<Item>();
  private isDrawing = false;
  private work = Promise.resolve();
  private refinement?: NodeJS.Timeout;
  /** The task for which models have still to be asked. */
  private unrefined?: string;

  constructor(
    private readonly core: Core,
    private readonly open: OpenProject,
    private readonly filter: BlockFilter,
  ) {
    this.title = describeFilter(filter) ? `${TITLE} (${describeFilter(filter)})` : TITLE;
    this.budget = settings(open.uri).get('maxTokens', 2000);
  }

  /** Resolves when the picker closes; with the task so far, if the user wants another filter. */
  show(value: string): Promise<string | undefined> {
    const { picker } = this;
    Object.assign(picker, {
      title: this.title,
      buttons: [
        {
          iconPath: new vscode.ThemeIcon(this.title === TITLE ? 'filter' : 'filter-filled'),
          tooltip: 'Only One Category or Domain',
        },
      ],
      value,
      canSelectMany: true,
      ...FROM_WALKTHROUGH,
      placeholder: 'Describe the task, then press Enter to copy the ticked tips',
    });
    picker.onDidChangeValue((task) => this.queue(() => this.search(task)));
    picker.onDidChangeSelection((items) => this.onTick(items));
    let kept: string | undefined;
    picker.onDidTriggerButton(() => {
      kept = picker.value;
      picker.hide();
    });
    picker.onDidAccept(() => this.queue(() => this.copy()));
    this.queue(() => this.search(value));
    picker.show();
    return new Promise((resolve) =>
      picker.onDidHide(() => {
        clearTimeout(this.refinement);
        picker.dispose();
        resolve(kept);
      }),
    );
  }

  /** In order, so that Enter right after a keystroke copies the tips for the whole task. */
  private queue(step: () => Promise<unknown>): void {
    this.work = this.work.then(step).then(() => undefined, reportError);
  }

  private async search(task: string, withModels = false): Promise<void> {
    if (task !== this.picker.value) return;
    const query = { task, context: this.context };
    const { entries, left, why, notes, hasModels } = await this.core.call('composeBlock', this.open.project, query, {
      budget: this.budget,
      filter: this.filter,
      withModels,
    });
    for (const note of notes) log.warn(note);
    clearTimeout(this.refinement);
    // In Restricted Mode nothing is sent anywhere.
    this.unrefined = hasModels && !withModels && task.trim() && vscode.workspace.isTrusted ? task : undefined;
    if (this.unrefined) this.refinement = setTimeout(() => this.queue(() => this.search(task, true)), PAUSE_MS);
    if (notes[0]) mention(notes[0]);
    const reason = ({ tip, form }: Entry): string => `${FORM_NAMES[form] ?? ''}${why[tip.id]}`;
    const items = [
      ...entries
        .toSorted((a, b) => Number(a.form === 'always') - Number(b.form === 'always'))
        .map((entry) => itemOf(entry, reason(entry))),
      ...left.map((entry) => itemOf(entry, `over the budget: ${why[entry.tip.id]}`)),
    ];
    this.ticked = new Set(items.filter(({ entry }) => this.choices.get(entry.tip.id) ?? entries.includes(entry)));
    this.picker.items = items;
    this.picker.selectedItems = [...this.ticked];
    await Promise.all([this.measure(), this.drawn()]);
  }

  /** The window reports our ticks back as if the user had made them. It has done so once it answers a later command. */
  private async drawn(): Promise<void> {
    this.isDrawing = true;
    try {
      await setImmediate();
      await vscode.commands.executeCommand('noop');
    } finally {
      this.isDrawing = false;
    }
  }

  private onTick(selected: readonly Item[]): void {
    const changed = this.picker.items.filter((item) => selected.includes(item) !== this.ticked.has(item));
    if (this.isDrawing || !changed.length) return;
    for (const item of changed) this.choices.set(item.entry.tip.id, selected.includes(item));
    this.ticked = new Set(selected);
    this.queue(() => this.measure());
  }

  private async measure(): Promise<{ text: string; tokens: number }> {
    const entries = this.picker.items.flatMap((item) => (this.ticked.has(item) ? [item.entry] : []));
    const block = await this.core.call('measureBlock', entries);
    const size = `${count(entries.length, 'tip')}, ${block.tokens} of ${count(this.budget, 'token')}`;
    const empty = this.picker.value ? 'no tip applies' : 'describe the task';
    this.picker.title = `${this.title}: ${this.picker.items.length ? size : empty}${block.tokens > this.budget ? '. Untick some to copy.' : ''}`;
    return block;
  }

  private async copy(): Promise<void> {
    if (this.unrefined) await this.search(this.unrefined, true);
    const { text, tokens } = await this.measure();
    if (!text || tokens > this.budget) return;
    await vscode.env.clipboard.writeText(text);
    this.picker.hide();
    setContext('copied', true);
    mention(`Copied ${count(this.ticked.size, 'tip')} (${count(tokens, 'token')})`);
  }
}
