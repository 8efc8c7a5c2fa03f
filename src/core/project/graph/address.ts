// Which graph a project syncs with. It is kept in TIPS_HOME, so a cloned repository can't choose where tips are sent.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readState, writeState } from '../../system/files';
import { hashOf } from '../../text/hash';
import { Problem } from '../../text/problem';
import type { Project } from '../project';
import { git } from '../teams/git';

/** It never holds a password. */
export interface GraphAddress {
  url: string;
  user: string;
  /** By default, the user's home database. */
  database?: string;
  /** What the project's nodes have as `project`. Teammates share it. */
  name: string;
}

const ADDRESS_VERSION = 1;
const pathOf = ({ state }: Project): string => join(state, 'graph.json');

/** The first commit is the same in every clone, and tells apart two folders of one name. */
function defaultName({ checkout, machine, state }: Project): string {
  if (!checkout.common) return `folder-${hashOf(state)}`;
  const ask = (...args: string[]): string | undefined => git(checkout.top, machine.env, ...args)?.trim();
  const first = ask('rev-list', '--max-parents=0', '--first-parent', 'HEAD');
  if (first && ask('rev-parse', '--is-shallow-repository') !== 'true') return `git-${first.slice(0, 12)}`;
  throw new Problem(
    'A project is known in the graph by its first commit, which this clone lacks. Give it a name when you connect.',
  );
}

/** What is wrong with this as a server's address, if anything. It never repeats the text, which may hold a password. */
export function urlFault(text: string): string | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url?.hostname || !/^(?:neo4j|bolt)(?:\+ssc|\+s)?:$/.test(url.protocol))
    return 'The address of a Neo4j server looks like neo4j+s://graph.example.com or bolt://localhost:7687.';
  return url.username || url.password
    ? 'Leave the user and the password out of the address, which is saved.'
    : undefined;
}

export function addressFrom(project: Project, given: Partial<GraphAddress> & { url: string }): GraphAddress {
  const fault = urlFault(given.url);
  if (fault) throw new Problem(fault);
  return {
    url: given.url,
    user: given.user || 'neo4j',
    database: given.database || undefined,
    name: given.name || defaultName(project),
  };
}

/** The saved one, or else the one that Neo4j's usual variables name. */
export function graphAddress(project: Project): GraphAddress | undefined {
  const { NEO4J_URI: url, NEO4J_USERNAME: user, NEO4J_DATABASE: database } = project.machine.env;
  return (
    readState<GraphAddress>(pathOf(project), ADDRESS_VERSION, { durable: true }) ??
    (url ? addressFrom(project, { url, user, database }) : undefined)
  );
}

export function saveGraphAddress(project: Project, address: GraphAddress): void {
  // Reading it first refuses a file from a newer release.
  readState(pathOf(project), ADDRESS_VERSION);
  writeState(pathOf(project), ADDRESS_VERSION, address, { durable: true, editable: true });
}

export function forgetGraphAddress(project: Project): void {
  rmSync(pathOf(project), { force: true });
}

export function describeAddress({ url, database, name }: GraphAddress): string {
  const { protocol, hostname } = new URL(url);
  const exposed = !protocol.includes('+') && !/^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(hostname);
  return `${url} (${[database, `project ${name}`, exposed && 'not encrypted'].filter(Boolean).join(', ')})`;
}
