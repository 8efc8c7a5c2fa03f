// Putting our hooks into an agent's settings, and taking them out again.
import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import {
  readConnections,
  writeConnections,
  type Connections,
  type Installation,
} from '../../core/project/delivery/connections';
import { loadCatalog } from '../../core/project/store/catalog';
import { deliverable } from '../../core/project/delivery/compile';
import { hasGuards } from '../../core/project/delivery/playbook';
import { allowAgentFolders, mayReadAgentFolders } from '../../core/project/learning/discover';
import type { Project } from '../../core/project/project';
import { real, staysWithin } from '../../core/project/repository';
import { ensurePrivateFolder, readUtf8, writeAtomically } from '../../core/system/files';
import { withLock } from '../../core/system/lock';
import type { JsonObject } from '../../core/text/json';
import { listOf } from '../../core/text/phrases';
import { causeOf, Problem } from '../../core/text/problem';
import { CLIENTS } from '../clients';
import type { Client } from '../clients/client';
import { gitStatusOf, setExcluded } from './gitFiles';
import { emptyKeys, withEntries, withoutEntries } from './hookEntries';
import { hookCommand, isWindows, thisRuntime, writeLauncher } from './launcher';

export interface Plan {
  title: string;
  /** The file's text now, and as it will be. */
  before?: string;
  after: string;
  installation: Installation;
  /** What else connecting does, in sentences. */
  notes: string[];
  approval: string;
}

export function clientNamed(name: string): Client {
  const client = CLIENTS.find((each) =>
    [each.name, each.name.split('-')[0], `${each.name}-cli`].includes(name.toLowerCase()),
  );
  if (!client)
    throw new Problem(
      `The agent must be ${listOf(
        CLIENTS.map((each) => each.name),
        'or',
      )}; found "${name}".`,
    );
  return client;
}

export function installationsOf(project: Project, connections = readConnections(project.home)): Installation[] {
  return connections[project.checkout.main]?.installations ?? [];
}

export function entriesFor(project: Project, client: Client, guarded: boolean): Record<string, JsonObject> {
  const entry = (event: string): JsonObject =>
    client.entry(hookCommand(project, client.name, event), event, isWindows(project));
  return Object.fromEntries(
    Object.keys(client.events)
      .filter((event) => guarded || client.events[event] !== 'call')
      .map((event) => [event, entry(event)]),
  );
}

const newFileText = ({ preamble }: Client): string => `${JSON.stringify(preamble ?? {}, null, 2)}\n`;

/** Runs an edit of a settings file, which is left alone if it can't be understood. */
function editing<T>(file: string, edit: (text: string | undefined) => T): T {
  try {
    return edit(existsSync(file) ? readUtf8(file, { keepMark: true }) : undefined);
  } catch (error) {
    throw new Problem(`${file} was left alone: ${causeOf(error)}.`, { cause: error });
  }
}

/** What connecting would change. Nothing is written. */
export async function planConnection(project: Project, agent: string): Promise<Plan> {
  const client = clientNamed(agent);
  const { tips } = await loadCatalog(project);
  const hasGuard = deliverable(tips, new Date()).some(({ tip }) => tip.guard);
  const { top } = project.checkout;
  const status = gitStatusOf(project, client.file);
  const userFile = status === 'tracked' ? client.userFile?.(project.machine) : undefined;
  const file = real(userFile ?? join(top, client.file));
  if (!userFile && !staysWithin(file, top))
    throw new Problem(`${client.file} is a link that leaves the project, so it was left alone.`);
  const known = Object.values(readConnections(project.home))
    .flatMap(({ installations }) => installations)
    .find((each) => each.file === file);
  return editing(file, (before) => {
    const text = before?.trim() ? before : newFileText(client);
    const excludes = status === 'untracked' && (before === undefined || client.file.includes('.local.'));
    const installation: Installation = {
      agent: client.name,
      file,
      top: userFile ? undefined : top,
      created: before === undefined ? missing(file) : (known?.created ?? []),
      empty: known?.empty ?? emptyKeys(text),
      excluded: excludes ? `/${client.file}` : known?.excluded,
    };
    const notes = [
      userFile && `Git tracks ${client.file}, so the hooks go in your own settings. They do nothing in other projects.`,
      !userFile &&
        status !== 'ignored' &&
        !excludes &&
        `${client.file} will hold a path of this machine. It does no harm on another, but is best not committed.`,
      excludes && `${client.file} is kept out of commits by a line in .git/info/exclude.`,
      mayReadAgentFolders(project) === undefined &&
        "This project's sessions will be read from the agents' own folders, on this machine only.",
    ].filter((note) => typeof note === 'string');
    const after = withEntries(
      text,
      entriesFor(project, client, hasGuard || guardedElsewhere(project, file)),
      installation.empty,
    );
    return { title: client.title, before, after, installation, notes, approval: client.approval };
  });
}

/** A file in the user's home also serves other projects, which may have guards. */
export function guardedElsewhere({ home, checkout }: Project, file: string): boolean {
  return Object.entries(readConnections(home)).some(
    ([main, { state, installations }]) =>
      main !== checkout.main &&
      installations.some((each) => each.file === file) &&
      hasGuards({ home, state, checkout: { top: main, main } }),
  );
}

/** The path and the folders above it that don't exist, innermost first. */
function missing(path: string): string[] {
  return existsSync(path) ? [] : [path, ...missing(dirname(path))];
}

function changeConnections<T>({ home }: Project, change: (connections: Connections) => T | Promise<T>): Promise<T> {
  ensurePrivateFolder(home);
  return withLock(join(home, 'connections.lock'), async () => {
    const connections = readConnections(home);
    const result = await change(connections);
    writeConnections(home, connections);
    return result;
  });
}

/** The plan is made afresh, so an edit of the file since the preview is kept. */
export function connect(project: Project, agent: string): Promise<Plan> {
  return changeConnections(project, async (connections) => {
    const plan = await planConnection(project, agent);
    const { installation } = plan;
    writeLauncher(project, thisRuntime());
    if (installation.excluded) setExcluded(project, installation.excluded, true);
    mkdirSync(dirname(installation.file), { recursive: true });
    if (plan.after !== plan.before) writeAtomically(installation.file, plan.after);
    if (mayReadAgentFolders(project) === undefined) allowAgentFolders(project, true);
    connections[project.checkout.main] = {
      state: project.state,
      tipsDir: project.machine.env.TIPS_DIR ? resolve(project.store) : undefined,
      installations: [
        ...installationsOf(project, connections).filter(({ file }) => file !== installation.file),
        installation,
      ],
    };
    return plan;
  });
}

/** Gives the files that our hooks were taken out of. */
export function disconnect(project: Project, agent: string): Promise<string[]> {
  const client = clientNamed(agent);
  const { main, top } = project.checkout;
  return changeConnections(project, (connections) => {
    const all = installationsOf(project, connections);
    const leaving = all.filter((each) => each.agent === client.name);
    const connection = connections[main];
    if (connection) connection.installations = all.filter((each) => !leaving.includes(each));
    if (!connection?.installations.length) delete connections[main];
    const needed = Object.values(connections).flatMap(({ installations }) => installations.map(({ file }) => file));
    // Entries can be there with no record of them, as after a move of the project.
    const unrecorded = { agent, file: real(join(top, client.file)), created: [], empty: [] };
    const installations = leaving.length || !staysWithin(unrecorded.file, top) ? leaving : [unrecorded];
    return installations
      .filter((each) => needed.includes(each.file) || uninstall(project, client, each))
      .map(({ file }) => file);
  });
}

function uninstall(project: Project, client: Client, { file, created, empty, excluded }: Installation): boolean {
  const [before, after] = editing(file, (text) => [text, text?.trim() && withoutEntries(text, empty)]);
  if (excluded) setExcluded(project, excluded, false);
  if (!after || after === before) return false;
  const [own, ...folders] = created;
  if (own && after === newFileText(client)) {
    rmSync(file);
    for (const folder of folders) if (!readdirSync(folder).length) rmdirSync(folder);
  } else writeAtomically(file, after);
  return true;
}
