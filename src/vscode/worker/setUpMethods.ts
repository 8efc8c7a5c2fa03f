import { homedir } from 'node:os';
import { thisRuntime } from '../../agents/connect/launcher';
import { graphAddress } from '../../core/project/graph/address';
import type { Project } from '../../core/project/project';
import { readUserSettings } from '../../core/project/userSettings';
import { homeOf } from '../../core/system/home';
import { followScriptUpdate, installScript, removeScript, type Installed, type Place } from '../terminal/script';

/** The command belongs to the user, so it needs no open project. */
const thisUser = (): Place => ({
  home: homeOf(homedir(), process.env),
  machine: { home: homedir(), platform: process.platform, env: process.env },
});

/** Settings that can't be read count as set up, so the commands that name the fault stay in reach. */
function isSetUp(check: () => unknown): boolean {
  try {
    return Boolean(check());
  } catch {
    return true;
  }
}

export const setUpMethods = {
  installTerminalCommand: (): Installed => installScript(thisUser(), thisRuntime()),
  followTerminalCommand: (): string | undefined => followScriptUpdate(thisUser(), thisRuntime()),
  removeTerminalCommand: (): void => removeScript(thisUser()),

  whatIsSetUp: (projects: Project[]): { hasModel: boolean; hasGraph: boolean } => ({
    hasModel: projects.some((project) => isSetUp(() => (readUserSettings(project).provider ?? 'none') !== 'none')),
    hasGraph: projects.some((project) => isSetUp(() => graphAddress(project))),
  }),
};
