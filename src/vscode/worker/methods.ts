// All that the editor can ask of the core. Arguments and results are plain data.
import { once } from 'node:events';
import { LOCAL_MODEL } from '../../core/models/local';
import { addTip, draftFromFailure } from '../../core/project/curation/addTip';
import { readArchive } from '../../core/project/store/archive';
import {
  applyConsolidation,
  previewConsolidation,
  undoConsolidation,
  type Consolidation,
} from '../../core/project/curation/consolidate';
import { approveTip, dismissTip, giveFeedback, restoreTip, shareTip } from '../../core/project/curation/curate';
import { findingsOf, healthOf, type Health } from '../../core/project/curation/health';
import { installLocalModel } from '../../core/project/models/localModel';
import { modelStatus, type ModelStatus } from '../../core/project/models/modelStatus';
import { openProject, type Project } from '../../core/project/project';
import { composeBlock, measureBlock, type Block, type Filter } from '../../core/project/recall/recall';
import { reindex } from '../../core/project/curation/reindex';
import { seed } from '../../core/project/curation/seed';
import { locateEvidence } from '../../core/project/sessions/sessions';
import { writeSettings } from '../../core/project/settings';
import { changeUserSettings, chooseModel } from '../../core/project/userSettings';
import { watchStore } from '../../core/project/store/watchStore';
import type { Query } from '../../core/recall/rank';
import { agentMethods } from './agentMethods';
import { allowModels, answer, modelsOf, serveHost, setKeys } from './editorAccess';
import { effectMethods } from './effectMethods';
import { foresightMethods } from './foresightMethods';
import { learningMethods } from './learningMethods';
import { progressOf, type Job, type Progress } from './protocol';
import { setUpMethods } from './setUpMethods';
import { teamMethods } from './teamMethods';
import { topicMethods } from './topicMethods';
import { browse, overview, sessionsOverview, shownCatalog, tipDetails, tipsAbout } from './views';
import type { Fault } from '../../core/tips/yamlFormat';

export const methods = {
  ...learningMethods,
  ...agentMethods,
  ...topicMethods,
  ...teamMethods,
  ...foresightMethods,
  ...effectMethods,
  ...setUpMethods,
  ...{
    openProject,
    writeSettings,
    overview,
    browse,
    tipDetails,
    tipsAbout,
    sessionsOverview,
    locateEvidence,
    measureBlock,
  },
  ...{ addTip, draftFromFailure, giveFeedback, approveTip, shareTip, dismissTip, restoreTip, readArchive },
  ...{ applyConsolidation, undoConsolidation, seed },
  ...{ allowModels, answer, serveHost, setKeys, chooseModel, changeUserSettings },

  faultsIn: async (text: string): Promise<Fault[]> =>
    (await import('../../core/tips/yamlFormat')).parseTip(text).faults,

  /** Words alone answer a keystroke. Models are asked once the typing has stopped. */
  async composeBlock(
    project: Project,
    query: Query,
    { budget, filter, withModels }: { budget: number; filter: Filter; withModels: boolean },
  ): Promise<Block & { hasModels: boolean }> {
    const models = modelsOf(project);
    const block = await composeBlock(project, await shownCatalog(project), query, {
      budget,
      filter,
      models: withModels ? models : undefined,
    });
    return { ...block, hasModels: Boolean(models.embedder ?? models.chat) };
  },

  async health(
    project: Project,
  ): Promise<Pick<Health, 'total' | 'withFeedback' | 'duplicates'> & { findings: ReturnType<typeof findingsOf> }> {
    const health = await healthOf(project, modelsOf(project));
    return {
      total: health.total,
      withFeedback: health.withFeedback,
      duplicates: health.duplicates,
      findings: findingsOf(health),
    };
  },

  previewConsolidation(this: Job<Progress>, project: Project, threshold?: number): Promise<Consolidation> {
    return previewConsolidation(project, modelsOf(project), threshold);
  },

  async reindex(this: Job<Progress>, project: Project): Promise<{ total: number; embedded: boolean }> {
    const models = modelsOf(project);
    const total = await reindex(project, models, progressOf(this));
    return { total, embedded: models.embedder !== undefined };
  },

  async modelStatus(project: Project): Promise<ModelStatus & { hasModel: boolean }> {
    const models = modelsOf(project);
    return { ...(await modelStatus(project, models)), hasModel: models.chat !== undefined };
  },

  localModelInfo: (): typeof LOCAL_MODEL => LOCAL_MODEL,

  installLocalModel(this: Job<Progress>, project: Project, from?: string): Promise<void> {
    const megabytes = (bytes: number): number => Math.floor(bytes / 1e6);
    return installLocalModel(project, {
      from,
      signal: this.signal,
      onProgress: (bytes, total) => this.emit({ done: megabytes(bytes), total: megabytes(total) + 1, name: '' }),
    });
  },

  /** Runs until it is cancelled. */
  async watchStore(this: Job<'changed'>, project: Project): Promise<void> {
    const stop = watchStore(project, () => this.emit('changed'));
    await once(this.signal, 'abort');
    stop();
  },
};
