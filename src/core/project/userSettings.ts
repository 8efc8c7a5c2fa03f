// The settings of this user, for all projects. They live outside every workspace, so a cloned repository can't choose
// where transcripts are sent or which program is run.
import { join } from 'node:path';
import type { ModelChoice } from '../models/providers';
import { readState, writeState } from '../system/files';
import type { Project } from './project';

export interface UserSettings extends ModelChoice {
  /** How many tokens a day the background may send to the model. Unset, it sends nothing. */
  backgroundTokens?: number;
  /** A folder that holds the local embedding model, in place of our download. */
  embeddingFolder?: string;
}

const SETTINGS_VERSION = 1;
const pathIn = ({ home }: Pick<Project, 'home'>): string => join(home, 'settings.json');

export function readUserSettings(project: Pick<Project, 'home'>): UserSettings {
  return readState<UserSettings>(pathIn(project), SETTINGS_VERSION, { durable: true }) ?? {};
}

export function changeUserSettings(project: Pick<Project, 'home'>, changes: UserSettings): void {
  writeState(
    pathIn(project),
    SETTINGS_VERSION,
    { ...readUserSettings(project), ...changes },
    { durable: true, editable: true },
  );
}

/** Leave to send in the background was given for one provider, and doesn't pass to the next. */
export function chooseModel(
  project: Pick<Project, 'home'>,
  { provider, model, embeddingModel, url }: ModelChoice,
): void {
  const before = readUserSettings(project);
  const same = before.provider === provider && before.url === url;
  changeUserSettings(project, {
    provider,
    model,
    embeddingModel,
    url,
    backgroundTokens: same ? before.backgroundTokens : undefined,
  });
}
