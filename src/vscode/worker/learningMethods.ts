import { once } from 'node:events';
import { analyzeSession } from '../../core/project/sessions/analyzeSession';
import { contrastRuns, type Comparison } from '../../core/project/learning/contrastRuns';
import type { LineRange } from '../../core/project/learning/digest';
import {
  allowAgentFolders,
  describeFound,
  expandFolders,
  mayReadAgentFolders,
  searchAgentFolders,
} from '../../core/project/learning/discover';
import { learn } from '../../core/project/learning/learn';
import { extractionPrompt, learnFromReply } from '../../core/project/learning/modelLearning';
import type { Project } from '../../core/project/project';
import { addSaved } from '../../core/project/learning/saveLessons';
import { scan } from '../../core/project/learning/scan';
import { headingsOf, sectionLines } from '../../core/project/learning/section';
import { TranscriptWatcher } from '../../core/project/learning/watch';
import { describeError } from '../../core/text/problem';
import type { Input } from '../../core/transcripts/source';
import { timelinePage } from '../sessions/timelinePage';
import { modelsOf } from './editorAccess';
import { progressOf, type Job, type Progress } from './protocol';
import { NO_MODELS } from '../../core/project/models/models';
import type { LearnReport } from '../../core/project/learning/learnReport';

export interface ExtractOptions {
  section?: string;
  range?: LineRange;
  domain?: string;
  dryRun?: boolean;
  /** A model would not say the same twice, so a preview, and what is saved after it, is what the rules find. */
  byRuleOnly?: boolean;
}

export type WatchEvent = { learnt: LearnReport } | { unasked: string } | { error: string };

const watchers = new Map<string, TranscriptWatcher>();

export const learningMethods = {
  headingsOf,
  mayReadAgentFolders,
  allowAgentFolders,
  extractionPrompt,

  async extract(
    this: Job<Progress>,
    project: Project,
    given: Input[],
    { section, range, byRuleOnly, ...options }: ExtractOptions,
  ): Promise<LearnReport> {
    const inputs = (
      await Promise.all(given.map(async (input) => (typeof input === 'string' ? expandFolders([input]) : [input])))
    ).flat();
    const lines = section === undefined ? range && (() => range) : (input: Input) => sectionLines(input, section);
    const byModel = !byRuleOnly && { models: modelsOf(project), model: { again: inputs.length === 1 } };
    return learn(project, inputs, { ...options, ...byModel, ...progressOf(this), asked: true, lines });
  },

  async extractFromReply(project: Project, input: Input, reply: string): Promise<LearnReport> {
    const report = await learn(project, [input], { asked: true });
    addSaved(report, await learnFromReply(project, input, reply, { models: modelsOf(project) }));
    return report;
  },

  contrast(
    this: Job<Progress>,
    project: Project,
    inputs: Input[],
    { byRuleOnly, domain, dryRun }: ExtractOptions,
  ): Promise<Comparison[]> {
    const models = byRuleOnly ? undefined : modelsOf(project);
    return contrastRuns(project, inputs, { domain, dryRun, models, signal: this.signal });
  },

  scan(this: Job<Progress>, project: Project, { dryRun, byRuleOnly }: ExtractOptions): Promise<LearnReport> {
    return scan(project, byRuleOnly ? NO_MODELS : modelsOf(project), { ...progressOf(this), dryRun });
  },

  /** Undefined when the agents' folders hold no session of this project. */
  async describeAgentSessions(project: Project): Promise<string | undefined> {
    const { found } = await searchAgentFolders(project);
    return found.length ? describeFound(found) : undefined;
  },

  /** With a project, its model traces the causes. */
  async timeline(this: Job<Progress>, input: Input, project?: Project): Promise<{ html: string; warning?: string }> {
    const { warning, ...analysis } = await analyzeSession(
      input,
      undefined,
      project && { project, models: modelsOf(project), signal: this.signal },
    );
    return { html: timelinePage(analysis, typeof input === 'string' ? input : undefined), warning };
  },

  /** Runs until it is cancelled. */
  async watchTranscripts(this: Job<WatchEvent>, project: Project): Promise<void> {
    const watcher = new TranscriptWatcher(project, () => modelsOf(project, { background: true }), {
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
