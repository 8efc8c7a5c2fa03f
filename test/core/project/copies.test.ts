import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { loadHistory } from '../../../src/core/project/sessions/history';
import { learn } from '../../../src/core/project/learning/learn';
import { failuresIn, listSessions } from '../../../src/core/project/sessions/sessions';
import { readState, writeState } from '../../../src/core/system/files';
import { chatRequest } from '../../fixtures/transcripts/editorAgents';
import { codexRun } from '../../fixtures/transcripts/terminalAgents';
import { jsonLines } from '../../support/folders';
import { sandbox } from '../../support/project';
import { fails, passes, startSession, story, wrongFlag } from '../../support/story';

const ordersOf = (items) =>
  items.length < 2
    ? [items]
    : items.flatMap((item, i) => ordersOf(items.toSpliced(i, 1)).map((rest) => [item, ...rest]));

/** Imports the files one by one, then reports on them all. */
async function imported(files) {
  const box = sandbox({ git: false });
  const project = box.project();
  const paths = files.map(([name, content]) => box.put(name, content));
  const tips = [];
  for (const path of paths) tips.push(...(await learn(project, [path], { asked: true })).created);
  const { sessions, calls, failedCalls } = await learn(project, paths, { asked: true });
  const history = loadHistory(project);
  return { project, paths, history, totals: [sessions, calls, failedCalls], listed: listSessions(history, tips) };
}

async function inEveryOrder(files, check) {
  for (const order of ordersOf(Object.entries(files))) check(await imported(order));
}

const rows = (listed) => listed.map(({ id, tally }) => [id, tally.calls, tally.failed]).sort();

describe('copies of a session', () => {
  const session = startSession();
  const named = (id, text) => text.replaceAll(`"sessionId":"${session.id}"`, `"sessionId":"${id}"`);
  const broken = () => fails('make release', 'error: the signing key has expired');
  const past = session.opening + session.more(...wrongFlag(), broken());
  const [more, other] = [session.more(broken(), passes('ls')), session.more(passes('pwd'))];

  it('count once when one went on under a new id, which gets the tips of both', () =>
    inEveryOrder(
      { 'a.jsonl': named('a', past), 'b.jsonl': named('b', past + more), 'c.jsonl': named('c', past) },
      ({ totals, listed, history }) => {
        assert.deepEqual([totals, rows(listed), listed[0].tips.length], [[1, 5, 3], [['b', 5, 3]], 1]);
        assert.equal(failuresIn(history).find(({ name }) => name === 'make release').count, 2);
      },
    ));

  it('count the calls that each added after a fork, and the shared ones once', () =>
    inEveryOrder({ 'a.jsonl': named('a', past + other), 'b.jsonl': named('b', past + more) }, ({ totals, listed }) => {
      assert.deepEqual(totals, [2, 6, 3]);
      assert.deepEqual(rows(listed), [
        ['a', 4, 2],
        ['b', 2, 1],
      ]);
    }));

  it('add up when one id was saved in parts', () =>
    inEveryOrder({ 'a.jsonl': past, 'b.jsonl': more, 'c.jsonl': more + other }, ({ totals, listed }) =>
      assert.deepEqual([totals, rows(listed)], [[1, 6, 3], [[session.id, 6, 3]]]),
    ));

  it('keep their subagents, even one that starts with the history of its parent', () => {
    const subagent = named('a', past + other + session.more(passes('id'), passes('date'))).replaceAll(
      '"cwd"',
      '"isSidechain":true,"agentId":"x","cwd"',
    );
    return inEveryOrder(
      { 'a.jsonl': named('a', past), 'b.jsonl': named('b', past + more), 'x.jsonl': subagent },
      ({ totals, listed }) =>
        assert.deepEqual(
          [totals, rows(listed), rows(listed[0].subagents)],
          [[1, 8, 3], [['b', 5, 3]], [['a/x', 3, 0]]],
        ),
    );
  });

  it('are one session with the subagents of their subagents', async () => {
    const ids = [['a'], ['b', 'a'], ['c', 'b']];
    const files = ids.map(([id, parent]) => {
      const source = parent && { subagent: { thread_spawn: { parent_thread_id: parent } } };
      return [
        id,
        jsonLines([{ type: 'session_meta', payload: { id, source } }, ...codexRun(id, 'shell', { command: 'ls' }, '')]),
      ];
    });
    const { totals, listed } = await imported(files);
    assert.deepEqual(
      [totals[0], listed.length, listed[0].subagents.map(({ id }) => id).sort()],
      [1, 1, ['a/b', 'b/c']],
    );
  });

  it('are not seen in sessions whose model numbers its calls', async () => {
    const numbered = () => story(passes('ls')).replace(/toolu_[\w-]+/g, 'functions.bash:10');
    assert.deepEqual((await imported(Object.entries({ a: numbered(), b: numbered() }))).totals, [2, 2, 0]);
  });

  it('leave the original in the list when the later file is deleted', async () => {
    const { paths, history } = await imported(Object.entries({ a: named('a', past), b: named('b', past + more) }));
    rmSync(paths[1]);
    assert.deepEqual(rows(listSessions(history, [])), [['a', 3, 2]]);
  });

  it('are found in a history that has no marks, once its files are read again', async () => {
    const { project, paths } = await imported(Object.entries({ a: named('a', past), b: named('b', past + more) }));
    const file = join(project.state, 'history.json');
    const old = readState(file, 1);
    for (const each of Object.values(old.transcripts)) {
      delete each.marks;
      each.stamp = each.stamp.replace(/^\d+/, '1');
    }
    writeState(file, 1, old);
    assert.equal(listSessions(loadHistory(project), []).length, 2);
    assert.equal((await learn(project, paths, { asked: false })).sessions, 1);
  });
});

describe('an export of a Copilot chat', () => {
  const requests = [chatRequest(1, 'dbmate status --timing', 'Error: unknown flag: --timing'), chatRequest(2, 'ls')];
  const stored = (some) => jsonLines([{ kind: 0, v: { sessionId: 'chat', requests: some } }]);
  const exported = (some) => JSON.stringify({ responderUsername: 'Copilot', requests: some });

  for (const [when, inStore, inExport, id] of [
    ['both hold the same', requests, requests, 'chat'],
    ['the chat went on', requests, requests.slice(0, 1), 'chat'],
    ['the export holds more', requests.slice(0, 1), requests, 'request_1'],
  ]) {
    it(`counts as the stored chat when ${when}`, () =>
      inEveryOrder({ 'a.jsonl': stored(inStore), 'b.json': exported(inExport) }, ({ totals, listed, history }) => {
        assert.deepEqual([totals, rows(listed), listed[0].tips.length], [[1, 2, 1], [[id, 2, 1]], 1]);
        assert.equal(failuresIn(history)[0].sessions, 1);
      }));
  }
});
