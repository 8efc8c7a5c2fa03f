// A real Neo4j 5 server on loopback. Maven fetches it once, from whichever repository Maven is set to use.
import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, renameSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import neo4j from 'neo4j-driver';
import { hashOf } from '../../src/core/text/hash';
import { DOWNLOADS, fromCondaForge, onPath } from './editorInstall';
import { ROOT, tempFolder } from './folders';

const SOURCE = join(ROOT, 'test/graph/server');

/** The machine's own JDK and Maven, or else conda-forge's. */
function tools() {
  if (onPath('javac') && onPath('mvn')) return { java: onPath('java'), mvn: onPath('mvn'), env: process.env };
  const java = fromCondaForge(join(DOWNLOADS, 'jdk'), 'openjdk=21', 'lib/jvm/bin/java');
  const mvn = fromCondaForge(join(DOWNLOADS, 'maven'), 'maven', 'bin/mvn');
  return { java, mvn, env: { ...process.env, JAVA_HOME: join(java, '../..') } };
}

function installed({ mvn, env }) {
  const pom = join(SOURCE, 'pom.xml');
  const jars = join(DOWNLOADS, `neo4j-${hashOf(readFileSync(pom, 'utf8'))}`);
  if (existsSync(jars)) return jars;
  console.log(`Installing Neo4j into ${jars}`);
  const goal = 'org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies';
  execFileSync(mvn, ['-q', '-B', '-f', pom, goal, `-DoutputDirectory=${jars}.partial`], { env, stdio: 'inherit' });
  renameSync(`${jars}.partial`, jars);
  return jars;
}

export async function startNeo4j() {
  const found = tools();
  const args = ['-Xmx1500m', '-cp', join(installed(found), '*'), join(SOURCE, 'Server.java'), tempFolder()];
  // It ends by itself when its input closes, and so never outlives this process.
  const server = spawn(found.java, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  const port = await new Promise((resolve, reject) => {
    let printed = '';
    server.stdout.on('data', (chunk) => {
      const found = /listening on bolt:\/\/[^:]+:(\d+)\D/.exec((printed += chunk))?.[1];
      if (found) resolve(Number(found));
    });
    server.on('exit', () => reject(new Error(`Neo4j, which needs Java 17 or 21, stopped: ${printed}`)));
  });
  const [url, password] = [`bolt://127.0.0.1:${port}`, randomBytes(12).toString('hex')];
  const open = (secret) => neo4j.driver(url, neo4j.auth.basic('neo4j', secret), { disableLosslessIntegers: true });
  const first = open('neo4j');
  await first.executeQuery(
    "ALTER CURRENT USER SET PASSWORD FROM 'neo4j' TO $password",
    { password },
    { database: 'system' },
  );
  await first.close();
  const driver = open(password);
  return {
    url,
    port,
    password,
    /** The rows of a query. */
    cypher: async (query, parameters) =>
      (await driver.executeQuery(query, parameters)).records.map((row) => row.toObject()),
    /** A bookmark, which moves with every transaction that writes. */
    async lastCommit() {
      const session = driver.session();
      await session.run('MATCH (n) RETURN count(n)');
      await session.close();
      return session.lastBookmarks();
    },
    async stop() {
      await driver.close();
      server.stdin.end();
      await once(server, 'exit');
    },
  };
}

/**
 * A line to the server that can be broken. `line.onSend` sees what the client sends, and may answer `drop`, to break
 * the line for good before that arrives, or `deafen`, to break it once the server has acted on it.
 */
export async function breakableLine(port) {
  const line = { broken: false, onSend: () => undefined };
  const proxy = createServer((client) => {
    if (line.broken) return client.destroy();
    const server = connect(port, '127.0.0.1');
    const cut = () => [client, server].forEach((socket) => socket.destroy());
    for (const socket of [client, server]) socket.on('error', cut).on('close', cut);
    server.on('data', (chunk) => (line.broken ? cut() : client.write(chunk)));
    client.on('data', async (chunk) => {
      client.pause();
      const fate = await line.onSend(chunk);
      line.broken ||= Boolean(fate);
      if (fate === 'drop') cut();
      else server.write(chunk, () => client.resume());
    });
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(line, { url: `bolt://127.0.0.1:${proxy.address().port}`, close: () => proxy.close() });
}
