// All the Cypher. A query is made of constants only: whatever comes from a tip or a user goes as a parameter.
import type { Driver, ManagedTransaction, Session } from 'neo4j-driver';
import { compareText, groupBy } from '../../text/collections';
import { asObject } from '../../text/json';
import { oneLine } from '../../text/phrases';
import { errorCode, Problem } from '../../text/problem';
import { canonical, same } from '../teams/teamTip';
import type { GraphAddress } from './address';
import { keyOfLink, RELATIONS, type TipNode } from './nodes';

/** On every node of ours. No query changes a node that lacks it, or a relation to one. */
const OURS = 'TrajectoryTips';
const CONNECT_MS = 10_000;
/** Long enough for a deadlock or a change of leader to pass, and short enough to wait for. */
const RETRY_MS = 3000;

const OUR_LINK = `o.project = $project AND (${Object.entries(RELATIONS)
  .map(([type, label]) => `(type(r) = '${type}' AND o:${label})`)
  .join(' OR ')})`;
const THESE_TIPS = `UNWIND $ids AS id MATCH (t:${OURS}:Tip {project: $project, id: id})`;
const AS_NODE = `RETURN properties(t) AS properties,
  [(t)-[r]->(o:${OURS}) WHERE ${OUR_LINK} |
    {type: type(r), to: CASE WHEN o:Tip THEN o.id ELSE o.name END, properties: properties(r)}] AS links`;

export interface Write {
  id: string;
  node: TipNode;
  /** The node as it was read, if there was one. */
  expected?: TipNode;
}

export interface Graph {
  read(): Promise<TipNode[]>;
  /** Makes the indexes, where this user may. */
  prepare(): Promise<void>;
  /** All of them or none. False, with nothing written, if any node is no longer as expected. */
  write(writes: Write[]): Promise<boolean>;
}

export interface Access {
  password?: string;
  signal?: AbortSignal;
}

/** Dates and other types of Neo4j's own become text, as in a file. */
function plain(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(plain);
  if (typeof value !== 'object' || !value) return value;
  if (Object.getPrototypeOf(value) !== Object.prototype) return (value as { toString(): string }).toString();
  return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, plain(each)]));
}

async function nodesFrom(transaction: ManagedTransaction, match: string, parameters: object): Promise<TipNode[]> {
  const { records } = await transaction.run(`${match} ${AS_NODE}`, parameters);
  return records.map((record) => {
    const { properties, links } = plain(record.toObject()) as TipNode;
    return { properties, links: links.sort((a, b) => compareText(canonical(a), canonical(b))) };
  });
}

/** The driver sends a number as a float, and a bigint as an integer. */
function withIntegers(properties: object): object {
  return Object.fromEntries(
    Object.entries(properties).map(([name, value]) => [
      name,
      Number.isSafeInteger(value) ? BigInt(value as number) : value,
    ]),
  );
}

async function writeNodes(transaction: ManagedTransaction, project: string, writes: Write[]): Promise<boolean> {
  const run = (query: string, parameters: object = {}): ReturnType<ManagedTransaction['run']> =>
    transaction.run(query, { project, ...parameters });
  const ids = writes.map(({ id }) => id);
  // Setting a property locks its node until the commit: the project's against other pushes, a tip's against any edit.
  await run(`MERGE (p:${OURS}:Project {project: $project, name: $project}) SET p.lock = true REMOVE p.lock`);
  await run(`${THESE_TIPS} SET t.lock = t.lock`, { ids });
  const current = groupBy(
    await nodesFrom(transaction, THESE_TIPS, { project, ids }),
    ({ properties }) => properties.id,
  );
  if (writes.some(({ id, expected }) => !same(current.get(id)?.[0], expected))) return false;

  await run(`UNWIND $rows AS row MERGE (t:${OURS}:Tip {project: $project, id: row.id}) SET t += row`, {
    rows: writes.map(({ node }) => withIntegers(node.properties)),
  });
  // A relation that stays is left in place, with whatever properties others have given it.
  const stale = writes.flatMap(({ id, node, expected }) => {
    const wanted = new Set(node.links.map(keyOfLink));
    const gone = (expected?.links ?? []).filter((link) => !wanted.has(keyOfLink(link)));
    return gone.map(({ type, to, properties }) => ({ id, type, to, key: properties.id ?? '' }));
  });
  const { records } = await run(
    `UNWIND $stale AS row MATCH (t:${OURS}:Tip {project: $project, id: row.id})-[r]->(o:${OURS})
     WHERE ${OUR_LINK} AND type(r) = row.type AND coalesce(r.id, '') = row.key
       AND row.to = CASE WHEN o:Tip THEN o.id ELSE o.name END
     DELETE r RETURN collect(DISTINCT elementId(o)) AS loose`,
    { stale },
  );
  const links = writes.flatMap(({ id, node }) =>
    node.links.map((link) => ({ ...link, id, properties: withIntegers(link.properties) })),
  );
  for (const [type, rows] of groupBy(links, (link) => link.type)) {
    const label = RELATIONS[type];
    const target =
      label === 'Tip'
        ? `MATCH (o:${OURS}:Tip {project: $project, id: row.to})`
        : `MERGE (o:${OURS}:${label} {project: $project, name: row.to})`;
    await run(
      `UNWIND $rows AS row MATCH (t:${OURS}:Tip {project: $project, id: row.id}) ${target}
       MERGE (t)-[r:${type}${type === 'SEEN_IN' ? ' {id: row.properties.id}' : ''}]->(o) SET r += row.properties`,
      { rows },
    );
  }
  await run(
    `UNWIND $loose AS loose MATCH (o) WHERE elementId(o) = loose AND NOT o:Tip AND NOT EXISTS { (o)--() }
       AND size(keys(o)) = 2 DELETE o`,
    { loose: records[0]?.get('loose') as string[] },
  );
  return true;
}

function graphOn(session: Session, project: string): Graph {
  return {
    read: () =>
      session.executeRead((transaction) =>
        nodesFrom(transaction, `MATCH (t:${OURS}:Tip {project: $project})`, { project }),
      ),
    write: (writes) => session.executeWrite((transaction) => writeNodes(transaction, project, writes)),
    async prepare() {
      try {
        for (const key of ['id', 'name']) {
          const name = `trajectory_tips_${key}`;
          await session.run(`CREATE INDEX ${name} IF NOT EXISTS FOR (n:${OURS}) ON (n.project, n.${key})`);
          await session.run('CALL db.awaitIndex($name)', { name });
        }
      } catch (error) {
        // Without them a push is only slower. An index that someone else has made on the same keys has another name.
        if (!/Security\.Forbidden|Schema\./.test(errorCode(error) ?? '')) throw error;
      }
    },
  };
}

function explained(error: unknown, { url, user }: GraphAddress, password?: string): unknown {
  if (asObject(error).name !== 'Neo4jError') return error;
  const [code = '', message] = [errorCode(error), oneLine((error as Error).message, 300)];
  if (code.endsWith('Security.Unauthorized')) {
    const cause = password ? `refused the password of ${user}` : 'needs a password';
    return new Problem(`${url} ${cause}. Set NEO4J_PASSWORD, or in the editor run Connect to Knowledge Graph.`);
  }
  if (!/^(?:ServiceUnavailable|SessionExpired|N\/A)$/.test(code)) return new Problem(`${url}: ${message}`);
  const cause = /\bE[A-Z_]{4,}\b/.exec((error as Error).message)?.[0] ?? message;
  return new Problem(
    `The connection to ${url} failed (${cause}). Nothing is lost: run it again when the server is up.`,
  );
}

export async function withGraph<T>(
  address: GraphAddress,
  { password, signal }: Access,
  work: (graph: Graph) => Promise<T>,
): Promise<T> {
  const { auth, driver: openDriver } = await import('neo4j-driver');
  const driver: Driver = openDriver(address.url, password ? auth.basic(address.user, password) : undefined, {
    disableLosslessIntegers: true,
    connectionTimeout: CONNECT_MS,
    connectionAcquisitionTimeout: CONNECT_MS + 1000,
    maxTransactionRetryTime: RETRY_MS,
    telemetryDisabled: true,
  });
  const stop = (): void => void driver.close();
  signal?.addEventListener('abort', stop);
  try {
    // A query would be tried again for some seconds before it said what is wrong.
    await driver.getServerInfo({ database: address.database });
    return await work(graphOn(driver.session({ database: address.database }), address.name));
  } catch (error) {
    throw explained(error, address, password);
  } finally {
    signal?.removeEventListener('abort', stop);
    await driver.close();
  }
}
