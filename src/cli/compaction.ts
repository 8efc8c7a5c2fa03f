import type { Project } from '../core/project/project';
import { compact, type Compaction } from '../core/project/topics/compact';
import { withProgress } from './output';
import { modelsFor } from './store';

/** A pass that a person asked for, so it may use their model. */
export function compactNow(project: Project, flags: { model?: boolean }): Promise<Compaction> {
  return withProgress((onProgress) => compact(project, { models: modelsFor(project, flags), model: {}, onProgress }));
}
