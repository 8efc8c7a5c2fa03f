import { thisRuntime } from '../../agents/connect/launcher';
import { followDriverUpdate, installMergeDriver, removeMergeDriver } from '../../agents/connect/mergeDriver';
import { forgetGraphAddress, graphAddress, urlFault, type GraphAddress } from '../../core/project/graph/address';
import {
  connectGraph,
  syncGraph,
  type Direction,
  type SyncOptions,
  type SyncReport,
} from '../../core/project/graph/sync';
import type { Project } from '../../core/project/project';
import { listConflicts, resolveConflict, scopeTip } from '../../core/project/teams/conflicts';
import { mergeStores } from '../../core/project/teams/merge';
import { demoteTip, previewPromotion, promoteTip } from '../../core/project/teams/personal';
import type { Job, Progress } from './protocol';

export const teamMethods = {
  ...{ mergeStores, listConflicts, resolveConflict, scopeTip, previewPromotion, promoteTip, demoteTip },
  ...{ removeMergeDriver, graphAddress, forgetGraphAddress, urlFault },

  installMergeDriver: (project: Project): void => installMergeDriver(project, thisRuntime()),
  followDriverUpdate: (project: Project): void => followDriverUpdate(project, thisRuntime()),

  connectGraph(
    this: Job<Progress>,
    project: Project,
    address: Partial<GraphAddress> & { url: string },
    password: string,
  ): Promise<GraphAddress> {
    return connectGraph(project, address, { password, signal: this.signal });
  },

  syncGraph(this: Job<Progress>, project: Project, direction: Direction, options: SyncOptions): Promise<SyncReport> {
    return syncGraph(project, direction, { ...options, signal: this.signal });
  },
};
