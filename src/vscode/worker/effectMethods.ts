import { existsSync } from 'node:fs';
import { describeExperiment, EXPERIMENT_OFFER, experimentOf } from '../../core/project/effect/experiment';
import { describeValidations, validate, type Validation } from '../../core/project/effect/validate';
import type { Target } from '../../core/project/insights/page';
import type { Project } from '../../core/project/project';
import { modelsOf } from './editorAccess';
import { progressOf, type Job, type Progress } from './protocol';

/** The plotting library is loaded only for these. */
const pages = (): Promise<typeof import('../../core/project/insights/report')> =>
  import('../../core/project/insights/report');

export const effectMethods = {
  experiment(project: Project): { on: boolean; offer: string; report: string } {
    const experiment = experimentOf(project);
    return { on: experiment.on, offer: EXPERIMENT_OFFER, report: describeExperiment(experiment) };
  },

  async validate(
    this: Job<Progress>,
    project: Project,
    ids: string[],
  ): Promise<{ results: Validation[]; summary: string }> {
    const results = await validate(project, ids, modelsOf(project), progressOf(this));
    return { results, summary: describeValidations(results) };
  },

  async insights(project: Project): Promise<{ html: string; targets: Target[] }> {
    const targets: Target[] = [];
    const addressOf = (target: Target): string | undefined =>
      'session' in target && !existsSync(target.session)
        ? undefined
        : `command:trajectoryTips.followInsight?${targets.push(target) - 1}`;
    return { html: await (await pages()).report(project, addressOf), targets };
  },

  report: async (project: Project): Promise<string> => (await pages()).report(project),
};
