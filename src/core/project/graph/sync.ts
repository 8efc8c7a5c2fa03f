// Tips go both ways between the store and a graph. Each direction is a three-way merge from the version that both sides
// last had. That version is noted only after the write, and a merge that is repeated changes nothing, so a run that is
// cut off anywhere loses nothing.
import { join } from 'node:path';
import { ensurePrivateFolder, readState, writeState } from '../../system/files';
import { withLock } from '../../system/lock';
import { groupBy } from '../../text/collections';
import { hashOf } from '../../text/hash';
import { asString } from '../../text/json';
import { count } from '../../text/phrases';
import { causeOf, isExpected, Problem } from '../../text/problem';
import { FieldError } from '../../tips/fields';
import { mergeEvidence } from '../../tips/tip';
import { loadCatalog, type Catalog } from '../store/catalog';
import type { Project } from '../project';
import { mergeIn } from '../teams/merge';
import type { MergeReport } from '../teams/report';
import { folderOf, isArchived, readOwnStore, type StoredTip } from '../teams/stores';
import { distrusted, textsIn, withoutSecrets } from '../teams/strangers';
import { same, type TeamTip } from '../teams/teamTip';
import { mergeThreeWay } from '../teams/threeWay';
import { addressFrom, describeAddress, graphAddress, saveGraphAddress, type GraphAddress } from './address';
import { withGraph, type Access, type Graph, type Write } from './neo4j';
import { isUpToDate, nodeOf, surroundingsOf, tipOfNode, type TipNode } from './nodes';

export const DIRECTIONS = ['push', 'pull', 'sync'] as const;
export type Direction = (typeof DIRECTIONS)[number];

export interface SyncOptions extends Access {
  includeLocal?: boolean;
  dryRun?: boolean;
}

export interface SyncReport {
  address: GraphAddress;
  /** What happened, in a sentence or two. */
  summary: string;
  pulled?: MergeReport;
  /** The ids of the tips that were written to the graph. */
  pushed?: string[];
  /** Nodes that are no usable tip. They are neither read nor overwritten. */
  warnings: string[];
}

const BASES_VERSION = 1;
/** Tips in one transaction: few enough for a small server's heap. */
const BATCH = 500;
/** How often a push starts again because someone else wrote to the same tips meanwhile. */
const ATTEMPTS = 4;
const OVERLAPPING = { mayOverlap: true };

interface Run {
  project: Project;
  graph: Graph;
  options: SyncOptions;
  /** By id: each tip as both sides last had it. */
  bases: Map<string, TeamTip>;
  warnings: Set<string>;
}

/** A node with no `tip` is not usable. */
type Remote = Map<string, { node: TipNode; tip?: TeamTip }>;

function decoded(nodes: TipNode[], own: StoredTip[], { warnings }: Run): Remote {
  const known = textsIn(own.map(({ tip }) => tip));
  const remote: Remote = new Map();
  for (const [id, [node, ...copies]] of groupBy(nodes, ({ properties }) => asString(properties.id))) {
    if (!node) continue;
    remote.set(id, { node });
    try {
      if (copies.length) throw new Problem('several nodes have this id');
      const tip = distrusted(tipOfNode(node), known);
      if (tip.id !== id) throw new Problem('its id must be up to 80 letters, digits, dots and dashes');
      remote.set(id, { node, tip });
    } catch (error) {
      if (!(error instanceof FieldError) && !isExpected(error)) throw error;
      warnings.add(`The node of tip ${JSON.stringify(id.slice(0, 80))} was passed over: ${causeOf(error)}.`);
    }
  }
  return remote;
}

/** One file for each id. The one in use speaks for any in the archive. */
function byId(files: StoredTip[]): Map<string, StoredTip> {
  const rank = ({ path, tip }: StoredTip): number => (isArchived(path) ? Number(tip.status !== 'superseded') : 2);
  return new Map(
    files
      .toReversed()
      .toSorted((a, b) => rank(a) - rank(b))
      .map((file) => [file.tip.id, file]),
  );
}

async function pull(run: Run): Promise<MergeReport> {
  const nodes = await run.graph.read();
  let arrived: TeamTip[] = [];
  const gather = ({ tips }: { tips: StoredTip[] }): TeamTip[] => {
    const files = byId(tips);
    arrived = [];
    return [...decoded(nodes, tips, run)].flatMap(([id, { tip }]) => {
      const [base, file] = [run.bases.get(id), files.get(id)];
      // With no change in the graph there is nothing to bring, even if the file has since been deleted.
      if (!tip || same(tip, base)) return [];
      arrived.push(tip);
      if (!base || !file) return tip;
      file.tip = mergeThreeWay(base, file.tip, tip, OVERLAPPING);
      return [];
    });
  };
  const report = await mergeIn(run.project, gather, { dryRun: run.options.dryRun, keepLocal: true });
  for (const tip of arrived) run.bases.set(tip.id, tip);
  return report;
}

/**
 * The tips to send. That a topic's history has superseded one is in the ledger, and as private as a local tip. Once
 * the graph has been told, a push of shared tips does not take it back.
 */
function outgoingOf({ project, options, bases }: Run, files: StoredTip[], { tips }: Catalog): TeamTip[] {
  const ended = new Map(
    tips.filter(({ summary }) => summary.status === 'superseded').map(({ tip }) => [tip.fingerprint, tip]),
  );
  const allowed = files.filter(({ path }) => options.includeLocal || folderOf(path) === project.store);
  return [...byId(allowed).values()].map(({ tip }) => {
    const mayTell = options.includeLocal || bases.get(tip.id)?.status === 'superseded';
    const { status, superseded_by } = (mayTell && tip.status !== 'retired' && ended.get(tip.fingerprint)) || tip;
    return withoutSecrets({ ...tip, status, superseded_by, evidence: mergeEvidence(tip.evidence) });
  });
}

/** Undefined if the graph changed underneath it. */
async function push(run: Run, pushed: Set<string>): Promise<string[] | undefined> {
  const { project, graph, options, bases } = run;
  const catalog = await loadCatalog(project);
  const { tips: files } = await readOwnStore(project);
  const remote = decoded(await graph.read(), files, run);
  const outgoing = outgoingOf(run, files, catalog).filter(({ id }) => !remote.has(id) || remote.get(id)?.tip);
  const after = new Map([...remote].map(([id, { tip }]) => [id, tip]));
  for (const tip of outgoing) {
    const theirs = after.get(tip.id);
    after.set(tip.id, theirs ? mergeThreeWay(bases.get(tip.id), tip, theirs, OVERLAPPING) : tip);
  }
  const surroundings = surroundingsOf(after);
  const writes: (Write & { tip: TeamTip })[] = [];
  for (const tip of outgoing) {
    const [expected, node] = [remote.get(tip.id)?.node, nodeOf(after.get(tip.id) ?? tip, surroundings)];
    if (expected && isUpToDate(expected, node)) bases.set(tip.id, tip);
    else writes.push({ id: tip.id, node, expected, tip });
  }
  if (options.dryRun) return writes.map(({ id }) => id);
  if (writes.length) await graph.prepare();
  // A relation between two tips needs both ends, so tips that have one come last, and together.
  const pointsAtTip = ({ tip }: (typeof writes)[number]): boolean => Boolean(tip.superseded_by ?? tip.contradicts);
  const plain = writes.filter((write) => !pointsAtTip(write));
  const batches = Array.from({ length: Math.ceil(plain.length / BATCH) }, (_, i) =>
    plain.slice(i * BATCH, (i + 1) * BATCH),
  );
  for (const batch of [...batches, writes.filter(pointsAtTip)].filter(({ length }) => length)) {
    if (!(await graph.write(batch))) return undefined;
    for (const { tip } of batch) {
      bases.set(tip.id, tip);
      pushed.add(tip.id);
    }
  }
  return [...pushed];
}

async function pushUntilDone(run: Run): Promise<string[]> {
  const pushed = new Set<string>();
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const done = await push(run, pushed);
    if (done) return done;
  }
  throw new Problem('The same tips keep changing in the graph. Nothing is lost: run it again.');
}

const accessOf = ({ machine }: Project, access: Access): Access => ({
  ...access,
  password: access.password || machine.env.NEO4J_PASSWORD,
});

export async function syncGraph(
  project: Project,
  direction: Direction,
  options: SyncOptions = {},
): Promise<SyncReport> {
  const address = graphAddress(project);
  if (!address)
    throw new Problem('No graph is set up for this project. Run "tips graph connect URL", or set NEO4J_URI.');
  // Each worktree has its own shared tips, and so its own last sync.
  const path = join(
    project.state,
    `graph-${hashOf(address.url, address.database ?? '', address.name, project.store)}.json`,
  );
  ensurePrivateFolder(project.state);
  return withLock(`${path}.lock`, () =>
    withGraph(address, accessOf(project, options), async (graph) => {
      const bases = new Map(readState<TeamTip[]>(path, BASES_VERSION, { durable: true })?.map((tip) => [tip.id, tip]));
      const run: Run = { project, graph, options, bases, warnings: new Set() };
      const noted = async <T>(step: (run: Run) => Promise<T>): Promise<T> => {
        try {
          // A dry run's pull writes no file, so its push must not take the files to have caught up.
          return await step(options.dryRun ? { ...run, bases: new Map(bases) } : run);
        } finally {
          if (!options.dryRun) writeState(path, BASES_VERSION, [...bases.values()], { durable: true });
        }
      };
      const pulled = direction === 'push' ? undefined : await noted(pull);
      const pushed = direction === 'pull' ? undefined : await noted(pushUntilDone);
      const summary = [
        pulled && `Pulled: ${pulled.summary}.`,
        pushed && `Pushed ${count(pushed.length, 'tip')}.`,
        `The graph is ${describeAddress(address)}.`,
      ];
      return { address, summary: summary.filter(Boolean).join(' '), pulled, pushed, warnings: [...run.warnings] };
    }),
  );
}

/** The address is saved only once the server has answered. No tip is sent. */
export async function connectGraph(
  project: Project,
  given: Partial<GraphAddress> & { url: string },
  access: Access = {},
): Promise<GraphAddress> {
  const address = addressFrom(project, given);
  await withGraph(address, accessOf(project, access), (graph) => graph.read());
  saveGraphAddress(project, address);
  return address;
}
