// All that the editor can ask of the core. Arguments and results are plain data.
import { once } from 'node:events';
import { addTip, draftFromFailure } from '../../core/project/addTip';
import { analyzeSession } from '../../core/project/analyzeSession';
import { readArchive } from '../../core/project/archive';
import { approveTip, dismissTip, giveFeedback, restoreTip, shareTip } from '../../core/project/curate';
import type { LineRange } from '../../core/project/digest';
import {
  allowAgentFolders,
  describeFound,
  expandFolders,
  mayReadAgentFolders,
  searchAgentFolders,
} from '../../core/project/discover';
import { learn, type LearnReport } from '../../core/project/learn';
import { openProject, type Project } from '../../core/project/project';
import { composeBlock, measureBlock, type Block, type Filter } from '../../core/project/recall';
import { scan } from '../../core/project/scan';
import { headingsOf, sectionLines } from '../../core/project/section';
import { locateEvidence } from '../../core/project/sessions';
import { writeSettings } from '../../core/project/settings';
import { TranscriptWatcher } from '../../core/project/watch';
import { watchStore } from '../../core/project/watchStore';
import type { Query } from '../../core/recall/rank';
import { describeError } from '../../core/text/problem';
import type { Input } from '../../core/transcripts/source';
import { timelinePage } from '../sessions/timelinePage';
import type { Job } from './protocol';
import { browse, overview, sessionsOverview, shownCatalog, tipDetails } from './views';

export interface Progress {
  done: number;
  total: number;
  name: string;
}

export interface ExtractOptions {
  section?: string;
  range?: LineRange;
  domain?: string;
  dryRun?: boolean;
}

export type WatchEvent = { learnt: LearnReport } | { unasked: string } | { error: string };

const watchers = new Map<string, TranscriptWatcher>();

export const methods = {
  openProject,
  writeSettings,
  overview,
  browse,
  tipDetails,
  sessionsOverview,
  addTip,
  draftFromFailure,
  giveFeedback,
  approveTip,
  shareTip,
  dismissTip,
  restoreTip,
  readArchive,
  locateEvidence,
  measureBlock,
  headingsOf,
  mayReadAgentFolders,

  async composeBlock(project: Project, query: Query, filter: Filter, budget: number): Promise<Block> {
    return composeBlock(project, await shownCatalog(project), query, filter, budget);
  },

  async extract(
    this: Job<Progress>,
    project: Project,
    given: Input[],
    { section, range, ...options }: ExtractOptions,
  ): Promise<LearnReport> {
    const inputs = (
      await Promise.all(given.map(async (input) => (typeof input === 'string' ? expandFolders([input]) : [input])))
    ).flat();
    const lines = section === undefined ? range && (() => range) : (input: Input) => sectionLines(input, section);
    return learn(project, inputs, {
      ...options,
      asked: true,
      lines,
      signal: this.signal,
      onProgress: (done, total, name) => this.emit({ done, total, name }),
    });
  },

  scan(this: Job<Progress>, project: Project): Promise<LearnReport> {
    return scan(project, { signal: this.signal, onProgress: (done, total, name) => this.emit({ done, total, name }) });
  },

  /** Undefined when the agents' folders hold no session of this project. */
  async describeAgentSessions(project: Project): Promise<string | undefined> {
    const { found } = await searchAgentFolders(project);
    return found.length ? describeFound(found) : undefined;
  },

  allowAgentFolders,

  async timeline(input: Input, nonce: string, section?: string): Promise<string> {
    return timelinePage(await analyzeSession(input, section), typeof input === 'string' ? input : undefined, nonce);
  },

  /** Runs until it is cancelled. */
  async watchStore(this: Job<'changed'>, project: Project): Promise<void> {
    const stop = watchStore(project, () => this.emit('changed'));
    await once(this.signal, 'abort');
    stop();
  },

  /** Runs until it is cancelled. */
  async watchTranscripts(this: Job<WatchEvent>, project: Project): Promise<void> {
    const watcher = new TranscriptWatcher(project, {
      onLearnt: (learnt) => this.emit({ learnt }),
      onUnasked: (found) => this.emit({ unasked: describeFound(found) }),
      onError: (error) => this.emit({ error: describeError(error) }),
    });
    watchers.set(project.folder, watcher);
    await once(this.signal, 'abort');
    if (watchers.get(project.folder) === watcher) watchers.delete(project.folder);
    await watcher.close();
  },

  hint(project: Project, path: string): void {
    watchers.get(project.folder)?.hint(path);
  },

  rescan(project: Project): void {
    watchers.get(project.folder)?.rescan();
  },
};
