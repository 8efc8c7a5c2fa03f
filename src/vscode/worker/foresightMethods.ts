import { changeGuard } from '../../agents/guards';
import { check } from '../../core/project/foresight/check';
import { coach } from '../../core/project/foresight/coach';
import { describeReplay } from '../../core/project/foresight/describeReplay';
import { replay } from '../../core/project/foresight/replay';
import type { Project } from '../../core/project/project';
import { modelsOf } from './editorAccess';
import { progressOf, type Job, type Progress } from './protocol';

export const foresightMethods = {
  check,
  changeGuard,

  async replay(this: Job<Progress>, project: Project): Promise<string> {
    return describeReplay(await replay(project, progressOf(this)));
  },

  train(this: Job<Progress>, project: Project, calls: number): Promise<string> {
    return coach(project, modelsOf(project), calls, progressOf(this));
  },
};
