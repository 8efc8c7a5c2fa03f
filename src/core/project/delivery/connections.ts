// Which repositories this user has connected, and to which agents. A hook does nothing anywhere else.
import { join } from 'node:path';
import { readState, writeState } from '../../system/files';
import { checkoutAt, isWithin, real, type Checkout } from '../repository';

/** A settings file that holds our hooks, and what is needed to leave it as it was found. */
export interface Installation {
  agent: string;
  file: string;
  /** The checkout that it serves. A file in the user's home serves all, and has none. */
  top?: string;
  /** The file, and the folders above it, that were not there before. */
  created: string[];
  /** The keys that were there before with nothing in them, and so must outlast our entries. */
  empty: string[];
  /** Where it is a new file, the line that keeps it out of git. */
  excluded?: string;
}

export interface Connection {
  /** The project's files in `TIPS_HOME`. */
  state: string;
  /** `TIPS_DIR` as it was on connecting: an agent's environment may lack it. */
  tipsDir?: string;
  installations: Installation[];
}

/** By main checkout. */
export type Connections = Record<string, Connection>;

const CONNECTIONS_VERSION = 1;
const pathIn = (home: string): string => join(home, 'connections.json');

export function readConnections(home: string): Connections {
  return readState<Connections>(pathIn(home), CONNECTIONS_VERSION, { durable: true }) ?? {};
}

export function writeConnections(home: string, connections: Connections): void {
  writeState(pathIn(home), CONNECTIONS_VERSION, connections, { durable: true });
}

/** What a hook knows of its project, without opening it. */
export interface Site {
  home: string;
  state: string;
  checkout: Checkout;
}

/** The connected project that a folder is part of: as a subfolder, a worktree or a submodule. */
export function connectedAt(home: string, folder: string, agent: string, userHome: string): Site | undefined {
  const connections = readConnections(home);
  const checkout = checkoutAt(real(folder), userHome);
  const holds = (main: string): boolean =>
    checkout.common ? isWithin(checkout.common, join(main, '.git')) : isWithin(checkout.top, main);
  const main = checkout.main in connections ? checkout.main : Object.keys(connections).sort().findLast(holds);
  const { state, installations = [] } = connections[main ?? ''] ?? {};
  if (!main || !state || !installations.some((each) => each.agent === agent)) return undefined;
  return { home, state, checkout: main === checkout.main ? checkout : { top: main, main } };
}
