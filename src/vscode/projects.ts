import { dirname } from 'node:path';
import * as vscode from 'vscode';
import type { Project } from '../core/project/project';
import { uniqueBy } from '../core/text/collections';
import { Problem } from '../core/text/problem';
import { setContext } from './commands';
import { log, logError, reportError } from './messages';
import { Core } from './worker/client';
import type { Overview } from './worker/views';
import { isWithin } from '../core/project/repository';
import { pick } from './questions';

export interface OpenProject {
  name: string;
  uri: vscode.Uri;
  project: Project;
  /** Absent until the tips have been read. */
  overview?: Overview;
  /** Cancelled when the folder leaves the workspace. */
  closed: vscode.CancellationTokenSource;
  isSample?: boolean;
  /** Why its tips could not be read, the last time that was tried. */
  fault?: string;
}

/** The projects of this window, and their tips as they change. */
export class Projects implements vscode.Disposable {
  /** One for each workspace folder. */
  folders: OpenProject[] = [];
  private ready = Promise.resolve();
  private readonly tipsChanged = new vscode.EventEmitter<void>();
  private readonly touched = new vscode.EventEmitter<void>();
  private readonly opened = new vscode.EventEmitter<OpenProject>();
  readonly onDidChangeTips = this.tipsChanged.event;
  /** Anything of a project may have changed, its sessions included. */
  readonly onDidRefresh = this.touched.event;
  readonly onDidOpen = this.opened.event;

  constructor(readonly core: Core) {}

  /** One for each store: two folders of one repository share theirs. */
  get all(): OpenProject[] {
    return uniqueBy(this.folders, ({ project }) => project.store);
  }

  followWorkspace(): void {
    this.ready = this.ready.then(() => this.sync()).catch(reportError);
  }

  async add(open: Omit<OpenProject, 'closed'>): Promise<OpenProject> {
    const added = { ...open, closed: new vscode.CancellationTokenSource() };
    this.folders.push(added);
    const onEvent = (): void => void this.refresh(added);
    this.core.run('watchStore', [added.project], { token: added.closed.token, onEvent }).catch(logError);
    await this.refresh(added);
    this.opened.fire(added);
    return added;
  }

  remove(open: OpenProject): void {
    open.closed.cancel();
    this.folders = this.folders.filter((each) => each !== open);
    this.announce();
  }

  async refresh(open: OpenProject): Promise<void> {
    try {
      const overview = await this.core.call('overview', open.project, open.overview?.version);
      open.overview = overview ?? open.overview;
      open.fault = undefined;
      if (overview) this.announce();
      this.touched.fire();
    } catch (error) {
      // The timer would otherwise show the same error twice a minute.
      if (open.fault !== String(error)) reportError(error);
      open.fault = String(error);
    }
  }

  /** The project that holds this file, or the active one. */
  holding(uri = vscode.window.activeTextEditor?.document.uri): OpenProject | undefined {
    const holds = ({ uri: folder }: OpenProject): boolean =>
      uri?.scheme === 'file' && isWithin(uri.fsPath, folder.fsPath);
    return this.folders.filter(holds).sort((a, b) => b.uri.fsPath.length - a.uri.fsPath.length)[0];
  }

  /** The same; where there is none, the only project, or the one that the user picks. */
  async choose(uri?: vscode.Uri): Promise<OpenProject> {
    await this.ready;
    return this.holding(uri) ?? pickProject(this.all);
  }

  /** For what makes no sense in the sample, such as connecting an agent. */
  async chooseOwn(): Promise<OpenProject> {
    await this.ready;
    const holder = this.holding();
    return holder && !holder.isSample ? holder : pickProject(this.all.filter(({ isSample }) => !isSample));
  }

  /** Whether this is a tip file of an open project. */
  holdsTip({ scheme, fsPath }: vscode.Uri): boolean {
    const isIn = ({ project: { store, local, personal } }: OpenProject): boolean =>
      [store, local, personal].includes(dirname(fsPath));
    return scheme === 'file' && /\.ya?ml$/i.test(fsPath) && this.all.some(isIn);
  }

  async loaded(): Promise<OpenProject[]> {
    await this.ready;
    return this.all;
  }

  dispose(): void {
    for (const { closed } of this.folders) closed.cancel();
    this.core.dispose();
  }

  private async sync(): Promise<void> {
    const wanted = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
    const same = (a: { uri: vscode.Uri }, b: { uri: vscode.Uri }): boolean => a.uri.fsPath === b.uri.fsPath;
    for (const open of this.folders)
      if (!open.isSample && !wanted.some((folder) => same(folder, open))) this.remove(open);
    for (const { name, uri } of wanted.filter((folder) => !this.folders.some((open) => same(folder, open)))) {
      await this.add({ name, uri, project: await this.core.call('openProject', uri.fsPath) });
    }
    setContext('ready', true);
  }

  private announce(): void {
    setContext(
      'hasSample',
      this.folders.some(({ isSample }) => isSample),
    );
    this.tipsChanged.fire();
    this.touched.fire();
  }
}

async function pickProject(all: OpenProject[]): Promise<OpenProject> {
  const [first, ...others] = all;
  if (!first) throw new Problem('Open a folder first: tips belong to a project.');
  if (!others.length) return first;
  const picked = await pick(
    all.map((open) => ({ label: open.name, open })),
    { placeHolder: 'Which project?' },
  );
  return picked.open;
}

export function openProjects(context: vscode.ExtensionContext): Projects {
  const projects = new Projects(new Core(context.asAbsolutePath('dist/worker.js')));
  context.subscriptions.push(
    log,
    projects,
    vscode.workspace.onDidChangeWorkspaceFolders(() => projects.followWorkspace()),
  );
  projects.followWorkspace();
  return projects;
}
