// Learns as transcripts are written. File events are only hints: some are never sent, so there is also a timer.
import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { fdir } from 'fdir';
import { FolderWatch, RESCAN_MS } from '../../system/folderWatch';
import { agentFolders, checkoutFiles, type FoundTranscript } from '../../transcripts/discovery';
import { mayReadAgentFolders, repositoryFor, searchAgentFolders, searchWorkspace, workspaceMatcher } from './discover';
import { fileStamp, loadHistory } from '../sessions/history';
import { backgroundUse, learn, QUIET_MS } from './learn';
import type { Models } from '../models/models';
import type { Project } from '../project';
import { isWithin, real } from '../repository';
import { keepUp } from '../topics/keepUp';
import type { LearnReport } from './learnReport';

export interface WatchEvents {
  /** After the first pass, and after each one that found something new, or a transcript gone. */
  onLearnt(report: LearnReport): void;
  /** There are sessions in the agents' folders, and the user has not been asked about them. */
  onUnasked?(found: FoundTranscript[]): void;
  onError(error: unknown): void;
}

/** Lets the lines of one turn arrive together. */
const SETTLE_MS = 150;
/** A folder that nothing was added to for this long is unlikely to get the next session. */
const RECENT_MS = 2 * 24 * 60 * 60 * 1000;

export class TranscriptWatcher {
  private readonly watch = new FolderWatch((path) => this.hint(path));
  private readonly stopped = new AbortController();
  private readonly timer = setInterval(() => this.rescan(), RESCAN_MS);
  private workspace = { files: [] as string[], folders: [] as string[] };
  private agents = { files: [] as string[], folders: [] as string[], seen: new Set<string>() };
  /** Files at the top of a checkout that no agent has written yet. */
  private awaited: string[] = [];
  private checkouts: string[] = [];
  private matches: (path: string) => boolean = () => false;
  private due = { workspace: true, agents: true };
  private stamps?: string;
  private nextModelRun = 0;
  private modelRun?: Promise<void>;
  private pending?: NodeJS.Timeout;
  private running = Promise.resolve();

  private readonly fail = (error: unknown): void =>
    this.stopped.signal.aborted ? undefined : this.events.onError(error);

  constructor(
    private readonly project: Project,
    private readonly models: () => Models,
    private readonly events: WatchEvents,
  ) {
    this.schedule(0);
  }

  /** Looks for transcripts afresh, as after a change of settings or consent. */
  rescan(): void {
    this.due = { workspace: true, agents: true };
    this.schedule();
  }

  /** Something happened at this path. */
  hint(path: string): void {
    const inWorkspace = isWithin(path, real(this.project.folder));
    if (this.workspace.files.includes(path) || this.agents.files.includes(path)) return this.schedule();
    if (this.awaited.includes(path)) {
      this.due.agents = true;
      return this.schedule();
    }
    if (!inWorkspace && (this.agents.seen.has(path) || this.checkouts.includes(dirname(path)))) return;
    if (inWorkspace && !this.matches(path) && (this.watch.has(path) || !isFolder(path))) return;
    this.due[inWorkspace ? 'workspace' : 'agents'] = true;
    this.schedule();
  }

  async close(): Promise<void> {
    this.stopped.abort();
    clearInterval(this.timer);
    clearTimeout(this.pending);
    await this.running;
    await this.modelRun;
    this.watch.only([]);
  }

  /** Passes run one at a time, and any number of hints during one lead to one more. */
  private schedule(delay = SETTLE_MS): void {
    if (this.stopped.signal.aborted) return;
    this.pending ??= setTimeout(() => {
      this.running = this.running.then(() => this.pass()).catch(this.fail);
    }, delay);
  }

  private async pass(): Promise<void> {
    const { due, project } = this;
    this.pending = undefined;
    this.due = { workspace: false, agents: false };
    if (due.workspace) {
      this.matches = workspaceMatcher(project);
      this.workspace = await searchWorkspace(project);
    }
    if (due.agents) await this.searchAgents();
    const files = [...this.workspace.files, ...this.agents.files];
    const opened = this.watch.only([
      real(project.folder),
      ...this.workspace.folders,
      ...this.agents.folders,
      ...this.checkouts,
      ...files.map((file) => dirname(file)),
    ]);
    // A file made between the search of a folder and the start of its watch would be missed.
    if (opened) {
      this.due = { workspace: this.due.workspace || due.workspace, agents: this.due.agents || due.agents };
      this.schedule();
    }
    const stamps = files.map((file) => `${file} ${stampOf(file)}`).join('\n');
    const { models, model } = backgroundUse(project, this.models());
    const options = { asked: false, signal: this.stopped.signal, models };
    if (stamps !== this.stamps) {
      const report = await learn(project, files, options);
      this.stamps = stamps;
      this.events.onLearnt(report);
      // After the report, so that new tips are shown before a long history's prose is read.
      if (report.changed) await keepUp(project, loadHistory(project), { ...options, maxBytes: Infinity });
    }
    // A model can take minutes, and the rules must not wait for it. After a fault it is left alone for longer.
    if (!model || !models?.chat || this.modelRun || Date.now() < this.nextModelRun) return;
    this.nextModelRun = Date.now() + QUIET_MS;
    this.modelRun = learn(project, files, { ...options, model })
      .then((report) => {
        if (report.model?.error) this.nextModelRun = Date.now() + 6 * QUIET_MS;
        if (report.model?.sessions || report.model?.error) this.events.onLearnt(report);
      }, this.fail)
      .finally(() => (this.modelRun = undefined));
  }

  private async searchAgents(): Promise<void> {
    const { project } = this;
    const consent = mayReadAgentFolders(project);
    this.agents = { files: [], folders: [], seen: new Set() };
    this.awaited = [];
    this.checkouts = [];
    if (consent === false) return;
    const { found, seen } = await searchAgentFolders(project);
    const repository = repositoryFor(project);
    // A checkout can have a second name through a link, and each folder is watched under its real one.
    const expected = checkoutFiles({ ...repository, roots: [...new Set(repository.roots.map(real))] });
    this.awaited = expected.filter((path) => !found.some((each) => each.path === path));
    this.checkouts = expected.map((path) => dirname(path));
    if (!consent && found.length) this.events.onUnasked?.(found);
    if (!consent) return;
    const roots = await agentFolders(repository, project.machine);
    const recent = await Promise.all(roots.map(recentFolders));
    this.agents = { files: found.map(({ path }) => path), folders: recent.flat(), seen };
  }
}

function stampOf(path: string): string {
  try {
    return fileStamp(path).stamp;
  } catch {
    return 'gone';
  }
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** The folder, and those below it that were written to lately, with the folders between. */
async function recentFolders(root: string): Promise<string[]> {
  const all = await new fdir({ excludeSymlinks: true })
    .onlyDirs()
    .withFullPaths()
    .withMaxDepth(3)
    .crawl(root)
    .withPromise();
  const recent = all
    .map((path) => path.slice(0, -1))
    .filter((path) => Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) < RECENT_MS);
  return [root, ...recent, ...recent.filter((path) => path !== root).map((path) => dirname(path))];
}
