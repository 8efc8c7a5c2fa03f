import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { readIfPresent } from '../system/files';
import { homeOf } from '../system/home';
import { hashOf } from '../text/hash';
import { listTipFiles } from '../tips/files';
import type { Machine } from '../transcripts/discovery';
import { checkoutAt, real, type Checkout } from './repository';

/** Where everything of one project lives. Plain data, so it can be sent to a worker. */
export interface Project {
  /** The folder that was opened, as it was named. */
  folder: string;
  checkout: Checkout;
  /** Shared tips. */
  store: string;
  /** Tips learnt in the background. All worktrees use the main checkout's. */
  local: string;
  /** Tips that serve all of this user's projects, inside `home`. */
  personal: string;
  /** `TIPS_HOME`: this user's settings and models. */
  home: string;
  /** This user's files about this project, inside `home`. */
  state: string;
  machine: Machine;
}

function thisMachine(): Machine {
  return { home: homedir(), platform: process.platform, env: { ...process.env } };
}

export function openProject(folder: string, machine: Machine = thisMachine()): Project {
  const checkout = checkoutAt(real(folder), machine.home);
  const { TIPS_DIR } = machine.env;
  const named = TIPS_DIR ? real(resolve(real(folder), TIPS_DIR)) : undefined;
  const mainStore = named ?? storeIn(checkout.main);
  const home = homeOf(folder, machine.env);
  return {
    folder,
    checkout,
    store: named ?? storeIn(checkout.top),
    local: join(mainStore, 'local'),
    personal: join(home, 'personal'),
    home,
    state: join(home, 'projects', hashOf(mainStore)),
    machine,
  };
}

/** `.tips`, or else the `tips` folder that the original CLI left. */
function storeIn(top: string): string {
  const store = join(top, '.tips');
  if (existsSync(store)) return store;
  const isTip = (path: string): boolean =>
    [/^id: /m, /^content: /m, /^effectiveness:/m].every((key) => key.test(readIfPresent(path) ?? ''));
  const original = join(top, 'tips');
  return existsSync(join(original, 'local', '.gitignore')) || listTipFiles(original).slice(0, 5).some(isTip)
    ? original
    : store;
}

export const ledgerPath = (project: Project): string => join(project.state, 'ledger.jsonl');
