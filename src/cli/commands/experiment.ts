import { describeExperiment, EXPERIMENT_OFFER, experimentOf } from '../../core/project/effect/experiment';
import { writeSettings } from '../../core/project/settings';
import { print, printJson } from '../output';
import { here, oneOf } from '../store';

export function run(state: string | undefined, options: { json?: boolean }): void {
  const project = here();
  if (state) writeSettings(project, { experiments: oneOf('The state', ['on', 'off'], state) === 'on' });
  const experiment = experimentOf(project);
  if (options.json) return printJson(experiment);
  print(
    describeExperiment(experiment),
    (state ? experiment.on : !experiment.on) && `${EXPERIMENT_OFFER}${state ? '' : ' To start: tips experiment on'}`,
  );
}
