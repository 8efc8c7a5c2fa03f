import assert from 'node:assert/strict';
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { threeChanges, threeViews } from '../support/histories';
import { breakableLine, startNeo4j } from '../support/neo4j';
import { sandbox } from '../support/project';
import { story, wrongFlag } from '../support/story';
import { bytesOf, countsOf, seenOn, tipsOf, twoClones } from '../support/teams';

const DB = {
  id: 'db',
  content: 'Start the database with `make db`, as docs/setup.md says.',
  domain: 'database',
  subtask: 'run tests',
  match: { program: 'make', error: 'connection refused' },
  evidence: seenOn('ana', 1, 2),
};
/** Bolt's COMMIT message. */
const COMMIT = Buffer.from([0x00, 0x02, 0xb0, 0x12, 0x00, 0x00]);

describe('tips graph, with a real Neo4j', () => {
  let server, cypher;
  before(async () => ({ cypher } = server = await startNeo4j()));
  beforeEach(() => cypher('MATCH (n) DETACH DELETE n'));
  after(() => server?.stop());

  function connected(...tips) {
    const box = sandbox({ env: { NEO4J_PASSWORD: server.password } });
    for (const tip of tips) box.putTip(tip);
    box.tips('graph', 'connect', server.url, '--name', 'shop');
    return box;
  }
  function synced(...tips) {
    const box = connected(...tips);
    box.tips('graph', 'sync');
    return box;
  }
  const edit = (box, from, to) => box.put('.tips/db.yaml', bytesOf(box)['db.yaml'].replace(from, to));
  const node = async (id = 'db') => (await cypher('MATCH (t:Tip {id: $id}) RETURN properties(t) AS t', { id }))[0]?.t;
  const set = (properties) => cypher("MATCH (t:Tip {id: 'db'}) SET t += $properties", { properties });
  const links = async () =>
    (
      await cypher(
        'MATCH (t:Tip)-[r]->(o) RETURN t.id + " " + type(r) + " " + coalesce(o.name, o.id) AS link ORDER BY link',
      )
    ).map(({ link }) => link);

  async function assertSettled(...boxes) {
    const before = [await server.lastCommit(), boxes.map(bytesOf)];
    for (const box of boxes) {
      const { pulled, pushed } = box.json('graph', 'sync');
      assert.deepEqual([pulled.changes, pushed], [[], []]);
    }
    assert.deepEqual([await server.lastCommit(), boxes.map(bytesOf)], before);
  }

  it('pushes tips with their topics, subtasks, errors, files and sessions, and a second sync changes nothing', async () => {
    const empty = await server.lastCommit();
    const box = synced(DB, { id: 'old', content: 'Use the shared server.', status: 'superseded', superseded_by: 'db' });
    assert.deepEqual(await links(), [
      'db ABOUT run tests',
      'db CITES docs/setup.md',
      'db EXPLAINS connection refused',
      'db POSITION_OF run tests',
      'db SEEN_IN ana-session-1',
      'db SEEN_IN ana-session-2',
      'db SERVES run tests',
      'old ABOUT general',
      'old SUPERSEDED_BY db',
    ]);
    assert.notDeepEqual(await server.lastCommit(), empty);
    await assertSettled(box);
  });

  it('gives an empty store the same tips, learnt ones included', async () => {
    const ana = connected({ ...DB, owner: { team: 'data' } });
    ana.tips('extract', ana.put('run.jsonl', story(...wrongFlag())));
    ana.tips('feedback', 'db', 'irrelevant');
    ana.tips('graph', 'push');
    const ben = connected();
    assert.match(ben.tips('graph', 'pull', '--dry-run'), /2 added/);
    assert.deepEqual(ben.files(), []);
    ben.tips('graph', 'pull');
    const listed = (box) => box.json('list').map((tip) => ({ ...tip, _filePath: '' }));
    assert.deepEqual(listed(ben), listed(ana));
    await assertSettled(ana, ben);
  });

  it('brings an edit on either side to the other', async () => {
    const box = synced(DB);
    edit(box, 'domain: database', 'domain: infra # since the move');
    await set({ content: 'Start it with `make up`.', steps: ['Wait for it'], applied_count: 2, success_count: 1 });
    box.tips('graph', 'push');
    assert.equal((await node()).content, 'Start it with `make up`.');
    box.tips('graph', 'sync');
    const { db } = tipsOf(box);
    assert.deepEqual(
      [db.content, db.steps, db.domain, countsOf(db)],
      ['Start it with `make up`.', ['Wait for it'], 'infra', [2, 1]],
    );
    assert.match(bytesOf(box)['db.yaml'], /# since the move/);
    assert.equal((await node()).domain, 'infra');
    await assertSettled(box);
  });

  it('brings back edits to the other nodes and to relations, and a tip that was made in the graph', async () => {
    const box = synced(DB);
    await set({ domain: 'postgres' });
    await cypher("MATCH (n:Error) SET n.name = 'no route to host'");
    await cypher("MATCH (n:Subtask) SET n.name = 'seed data'");
    await cypher("MATCH (:Tip)-[r:SEEN_IN]->({name: 'ana-session-1'}) DELETE r");
    await cypher("MATCH (:Tip)-[r:SEEN_IN]->() SET r.excerpt = 'corrected'");
    await cypher("MATCH (t:Tip) CREATE (t)-[:CITES]->(:TrajectoryTips:File {project: 'shop', name: 'compose.yaml'})");
    await cypher(
      "CREATE (:TrajectoryTips:Tip {project: 'shop', id: 'lint', content: 'Lint first.', created: datetime('2026-04-01T00:00:00Z')})",
    );
    box.tips('graph', 'sync');
    const { db, lint } = tipsOf(box);
    assert.deepEqual(
      [db.domain, db.subtask, db.match, db.evidence.map(({ excerpt }) => excerpt), lint.created],
      [
        'postgres',
        'seed data',
        { program: 'make', error: 'no route to host', paths: ['compose.yaml'] },
        ['corrected'],
        '2026-04-01T00:00:00.000Z',
      ],
    );
    await assertSettled(box);
  });

  it('holds a tip that both sides edited until a person chooses', async () => {
    const box = synced(DB);
    edit(box, 'make db', 'make up');
    await set({ content: 'Start the database with `make start`.' });
    assert.match(box.tips('graph', 'sync'), /tips conflicts/);
    assert.deepEqual([tipsOf(box).db.status, (await node()).status], ['held', 'held']);
    await assertSettled(box);
    const [{ id, sides }] = box.json('conflicts');
    box.tips('conflicts', id, sides[0].content.includes('make start') ? 'left' : 'right');
    box.tips('graph', 'sync');
    const { content, status } = await node();
    assert.deepEqual([content, status], ['Start the database with `make start`.', 'active']);
    await assertSettled(box);
  });

  it("joins two clones' twins, feedback and dismissals, under a name that neither had to choose", async () => {
    const clones = twoClones(DB, { id: 'joke', content: 'Deploy on Fridays.' });
    const [ana, ben] = clones;
    for (const box of clones) {
      Object.assign(box.env, { NEO4J_URI: server.url, NEO4J_PASSWORD: server.password });
      box.tips('graph', 'sync');
    }
    for (const box of clones) {
      box.tips('extract', box.put('../run.jsonl', story(...wrongFlag())));
      box.tips('feedback', 'db', 'success');
      box.tips('graph', 'push');
    }
    ana.tips('dismiss', 'joke');
    for (const box of [ana, ben, ana]) box.tips('graph', 'sync');
    for (const box of clones) {
      const [db, lesson, ...others] = box.json('list');
      assert.deepEqual([countsOf(db), lesson.evidence.length, others], [[2, 2], 2, []]);
    }
    assert.deepEqual(await cypher("MATCH (t:Tip {status: 'active'}) RETURN count(t) AS n"), [{ n: 2 }]);
    await assertSettled(ana, ben);
  });

  it('pushes only shared tips unless asked, and never personal ones', async () => {
    const box = connected(DB);
    for (const id of ['local', 'mine']) box.putTip({ id, content: `A ${id} matter.` }, '.tips/local');
    box.tips('promote', 'mine', '--yes');
    await cypher("CREATE (:TrajectoryTips:Tip {project: 'shop', id: 'twin', content: 'A local matter.'})");
    box.putTip({ id: 'echo', content: DB.content, evidence: seenOn('private', 3) }, '.tips/local');
    assert.deepEqual(box.json('graph', 'sync').pushed, ['db']);
    assert.doesNotMatch(String(await links()), /private/);
    assert.deepEqual(box.json('graph', 'push', '--include-local').pushed.sort(), ['echo', 'local']);
    assert.deepEqual(box.files(), ['db.yaml']);
  });

  it("leaves alone nodes that aren't ours, another project's, and what others have added to ours", async () => {
    const box = synced(DB);
    await cypher(`MATCH (t:Tip)-[about:ABOUT]->(topic), (t)-[explains:EXPLAINS]->()
      SET t.reviewer = 'cam', explains.weight = 2
      CREATE (:Tip {id: 'db', project: 'shop', content: 'Ten percent.'}), (t)-[:ABOUT]->(:Topic {name: 'database', project: 'shop'}),
        (:Person {name: 'cam'})-[:OWNS]->(topic), (:TrajectoryTips:Tip {project: 'blog', id: 'db', content: 'Of the blog.'})`);
    const theirs = () =>
      cypher(`MATCH (n) WHERE NOT n:TrajectoryTips OR n.project = 'blog'
      RETURN properties(n) AS fields, COUNT { (n)--() } AS links ORDER BY elementId(n)`);
    const before = await theirs();
    edit(box, 'subtask: run tests', 'subtask: seed data');
    box.tips('graph', 'sync');
    assert.deepEqual([await theirs(), box.json('list').length], [before, 1]);
    assert.deepEqual(await cypher('MATCH (t)-[r:EXPLAINS]->() RETURN t.reviewer AS by, r.weight AS n'), [
      { by: 'cam', n: 2 },
    ]);
  });

  it('sends all text as data', async () => {
    const text = '\'}) MATCH (n) DETACH DELETE n // ` " \\ $project 数据库';
    const tip = { ...DB, content: text, domain: text, subtask: text, match: { error: text, paths: [text] } };
    synced(tip, { id: 'bystander', content: 'Lint first.' });
    const { db, bystander } = tipsOf(synced());
    assert.deepEqual([db.content, db.domain, db.match, bystander.content], [text, text, tip.match, 'Lint first.']);
  });

  it("treats the graph's text as a stranger's, and sends no secret there", async () => {
    const box = synced({ ...DB, purpose: 'It needs DB_PASSWORD=hunter2' });
    assert.doesNotMatch(JSON.stringify(await node()), /hunter2/);
    await assertSettled(box);
    await set({ content: `Run \`sudo make db\` with ghp_${'a1B2'.repeat(9)}.` });
    const unusable = [
      { id: '../../out', content: 'Out.' },
      { id: 'empty' },
      { id: 'newer', content: 'New.', version: 2 },
    ];
    await cypher("UNWIND $unusable AS row CREATE (t:TrajectoryTips:Tip {project: 'shop'}) SET t += row", { unusable });
    box.putTip({ id: 'newer', content: 'Ours.' });
    assert.equal(box.json('graph', 'sync').warnings.length, 3);
    assert.deepEqual(
      [tipsOf(box).db.status, box.files(), (await node('newer')).content],
      ['held', ['db.yaml', 'newer.yaml'], 'New.'],
    );
    assert.doesNotMatch(bytesOf(box)['db.yaml'], /ghp_/);
  });

  it('loses no tip when the graph is wiped, and brings back no file that was deleted', async () => {
    const box = synced(DB, { id: 'gone', content: 'Lint first.' });
    rmSync(join(box.store, 'gone.yaml'));
    await cypher("MATCH (t:Tip {id: 'db'}) DETACH DELETE t");
    box.tips('graph', 'sync');
    assert.deepEqual([box.files(), (await node()).content], [['db.yaml'], DB.content]);
  });

  it('names a wrong password or database, and keeps no password', () => {
    const box = synced(DB);
    const errorWith = (NEO4J_PASSWORD, ...args) =>
      box.try(['graph', ...args], { env: { ...box.env, NEO4J_PASSWORD } }).stderr;
    assert.match(errorWith('wrong', 'sync'), /^Error: bolt:.* refused the password of neo4j/);
    assert.match(errorWith('', 'sync'), /^Error: bolt:.* needs a password/);
    assert.match(
      errorWith(server.password, 'connect', server.url, '--database', 'nope', '--name', 'x'),
      /^Error: .*nope/,
    );
    for (const folder of [box.home, box.root]) {
      const files = readdirSync(folder, { recursive: true })
        .map((name) => join(folder, name))
        .filter((path) => statSync(path).isFile());
      assert.deepEqual(
        files.filter((path) => readFileSync(path).includes(server.password)),
        [],
      );
    }
  });

  describe('topics', () => {
    const column = async (query) => (await cypher(`${query} AS text ORDER BY text`)).map(({ text }) => text);
    const topics = () => column('MATCH (n:Topic) RETURN n.name');
    const gist = (text) =>
      text.replace(/Run the tests with |The project's main risk is |(?:\. That|, as an)[^>]*|\.$/g, '');
    const positions = async () =>
      (await column('MATCH (t:Tip)-[:POSITION_OF]->(n:Topic) RETURN n.name + ": " + t.content')).map(gist);
    const successions = async () =>
      (await cypher('MATCH (a)-[:SUPERSEDED_BY]->(b) RETURN a.content AS a, b.content AS b'))
        .filter(({ a }) => !a.includes('fails'))
        .map(({ a, b }) => `${gist(a)} > ${gist(b)}`)
        .sort();
    const idOf = (box, words) => box.json('list').find(({ content }) => content.includes(words)).id;
    function withHistory(...tips) {
      const box = connected(...tips);
      for (const [i, text] of [...threeChanges(), ...threeViews()].entries())
        box.claudeSession(`${i}.jsonl`, text.replaceAll('/home/dev/shop', box.root));
      box.tips('scan', '--yes');
      box.tips('compact');
      return box;
    }

    it('are those of the notes, each with its current position and what that superseded', async () => {
      const ana = withHistory({ id: 'css', content: 'Colours come from the theme.', domain: 'Styling' });
      ana.tips('graph', 'sync', '--include-local');
      const titles = (box) => box.json('history').map(({ title }) => title);
      assert.deepEqual(await topics(), titles(ana).sort());
      assert.deepEqual(await positions(), ['main risk: staffing', 'run tests: `just test`']);
      assert.deepEqual(await successions(), [
        '`make test` > `just test`',
        '`npm test` > `pnpm test`',
        '`pnpm test` > `make test`',
        'data quality > staffing',
        'latency > data quality',
      ]);
      assert.deepEqual(ana.json('graph', 'sync', '--include-local').pushed, []);
      const ben = synced();
      assert.deepEqual(ben.json('history'), ana.json('history'));
      assert.doesNotMatch(ben.tips('inject', 'run the tests'), /with `(?:p?npm|make) test`/);
      await assertSettled(ana, ben);
    });

    it('hold nothing that the background has learnt until it is shared or asked for', async () => {
      const box = withHistory({ id: 'npm', content: 'Run `npm test` before you commit.', subtask: 'run tests' });
      box.tips('graph', 'sync');
      assert.deepEqual([await topics(), await positions(), (await node('npm')).status], [['run tests'], [], 'active']);
      box.tips('share', idOf(box, 'risk is staffing'));
      box.tips('graph', 'sync');
      assert.deepEqual(await positions(), ['main risk: staffing']);
      const files = bytesOf(box);
      box.tips('graph', 'push', '--include-local');
      await assertSettled(box);
      assert.deepEqual([(await node('npm')).status, bytesOf(box)], ['superseded', files]);
    });

    it('take a new name or a new position from the graph', async () => {
      const box = synced(
        DB,
        { id: 'css', content: 'Use the theme.' },
        { id: 'tokens', content: 'Take design tokens.' },
      );
      await cypher("MATCH (n:Topic {name: 'run tests'}) SET n.name = 'seed data'");
      await cypher("MATCH (n:Topic {name: 'general'}) SET n.name = 'Styling'");
      await cypher("MATCH (a:Tip {id: 'css'}), (b:Tip {id: 'tokens'}) CREATE (a)-[:SUPERSEDED_BY]->(b)");
      box.tips('graph', 'sync');
      assert.deepEqual(
        box.json('history').map(({ title, changes }) => `${title} ${changes}`),
        ['styling 1', 'seed data 0'],
      );
      const expected = [['seed data', 'styling'], ['styling: Take design tokens']];
      assert.deepEqual([await topics(), await positions()], expected);
      await assertSettled(box);
      await cypher('MATCH (n:Topic) DETACH DELETE n');
      box.tips('graph', 'sync');
      assert.deepEqual([await topics(), await positions()], expected);
      await cypher("MATCH (t:Tip {id: 'db'}) CREATE (t)-[:ABOUT]->(:TrajectoryTips:Topic {project: 'shop'})");
      await assertSettled(box);
    });

    it('show no position where tips were only consolidated', async () => {
      const box = connected(
        { id: 'a', content: 'Lint the whole tree first.' },
        { id: 'b', content: 'First lint the whole tree.' },
      );
      assert.equal(JSON.parse(box.tips('consolidate', '--yes')).merged, 1);
      box.tips('graph', 'sync');
      assert.deepEqual([await positions(), synced().json('history')[0].changes], [[], 0]);
    });
  });

  describe('over a line that breaks', () => {
    let line, box;
    const sync = () => box.start(['graph', 'sync']).done;
    /** Acts on the commit of the first transaction that writes. */
    const atCommit = (fate) => {
      let writing = false;
      line.onSend = (chunk) =>
        (writing ||= chunk.includes('SET t += row')) && chunk.includes(COMMIT) ? fate : undefined;
    };

    beforeEach(async () => {
      line = await breakableLine(server.port);
      box = sandbox({ env: { NEO4J_PASSWORD: server.password } });
      box.putTip(DB);
      await box.start(['graph', 'connect', line.url, '--name', 'shop']).done;
      assert.equal((await sync()).status, 0);
      box.tips('feedback', 'db', 'success');
      edit(box, 'make db', 'make up');
    });
    afterEach(() => line.close());

    for (const [when, breakIt] of Object.entries({
      'from the start': () => (line.broken = true),
      'before the commit': () => atCommit('drop'),
      'after the commit, before its answer': () => atCommit('deafen'),
    })) {
      it(`loses nothing and counts nothing twice: ${when}`, async () => {
        await set({ priority: 'high', applied_count: 2 });
        breakIt();
        const { status, stderr } = await sync();
        assert.deepEqual(
          [status, /^Error: The connection to .* failed.*Nothing is lost/.test(stderr)],
          [1, true],
          stderr,
        );
        assert.equal((await node()).content.includes('make up'), when.startsWith('after'));
        Object.assign(line, { broken: false, onSend: () => undefined });
        assert.equal((await sync()).status, 0);
        const [{ db }, remote] = [tipsOf(box), await node()];
        assert.deepEqual(
          [db.priority, db.status, countsOf(db), db.content],
          ['high', 'active', [3, 1], remote.content],
        );
        assert.deepEqual([remote.applied_count, remote.content.includes('make up')], [3, true]);
      });
    }

    it('keeps an edit that is made in the graph between its reading and its writing', async () => {
      line.onSend = async (chunk) => {
        if (!chunk.includes('CREATE INDEX')) return;
        line.onSend = () => undefined;
        await set({ priority: 'critical' });
      };
      assert.equal((await sync()).status, 0);
      const { priority, content } = await node();
      assert.deepEqual([priority, content.includes('make up')], ['critical', true]);
    });
  });
});
