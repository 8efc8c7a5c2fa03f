import assert from 'node:assert/strict';
import { appendFileSync, mkdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, sandbox } from '../support/project';
import { startSession, story, storyIn, wrongFlag } from '../support/story';

const contents = (box) =>
  box
    .json('list')
    .map(({ content }) => content.split('`')[1])
    .sort();

describe('tips scan', () => {
  it('finds transcripts in the workspace, ignored by git or not, and keeps the tree clean', () => {
    const box = sandbox();
    box.put('.gitignore', '*.jsonl\n*.log\n');
    box.put('docs/transcripts/a.jsonl', story(...wrongFlag('one up')));
    box.put('agent-7.log', '$ two up --x1\nunknown flag: --x1\n');
    box.put('server.log', '$ three up --x1\nunknown flag: --x1\n');
    box.put('node_modules/x/transcripts/a.jsonl', story(...wrongFlag('four up')));
    box.tips('scan');
    assert.deepEqual(contents(box), ['one up', 'two up']);
    assert.equal(box.git('status', '--porcelain'), '?? .gitignore\n');
  });

  it("reads the agents' folders only with consent, and only this repository's sessions", () => {
    const box = sandbox();
    box.git('commit', '--allow-empty', '-m', 'start');
    const [worktree, nested] = [`${box.root}-feature`, join(box.root, 'third-party')];
    box.git('worktree', 'add', worktree);
    box.git('init', nested);
    const folders = { top: box.root, sub: join(box.root, 'api'), twin: worktree, other: `${box.root}-web`, nested };
    for (const [name, cwd] of Object.entries(folders))
      box.claudeSession(`${name}.jsonl`, storyIn({ cwd }, ...wrongFlag(`${name} up`)), cwd);
    assert.match(box.tips('scan'), /^Found 3 sessions for this project from Claude Code\. .*--yes/);
    assert.deepEqual(contents(box), []);
    box.tips('scan', '--yes');
    assert.deepEqual(contents(box), ['sub up', 'top up', 'twin up']);
    box.tips('scan', '--forget');
    assert.match(box.tips('scan'), /--yes/);
  });

  it('opens no transcript when nothing is new', () => {
    const box = sandbox();
    const path = box.claudeSession('a.jsonl', storyIn({ cwd: box.root }, ...wrongFlag()));
    utimesSync(path, 1e9, 1e9);
    box.tips('scan', '--yes');
    // Any read would now find a binary file.
    writeFileSync(path, Buffer.alloc(statSync(path).size));
    utimesSync(path, 1e9, 1e9);
    const { changed, unreadable, calls } = box.json('scan');
    assert.deepEqual([changed, unreadable, calls], [0, [], 2]);
  });

  it('keeps the lesson of a deleted transcript, and drops it from the sessions', () => {
    const box = sandbox();
    const path = box.put('transcripts/a.jsonl', story(...wrongFlag()));
    box.tips('scan');
    assert.deepEqual(
      box.json('sessions').map(({ outcome, tally, tips }) => [outcome, tally.failed, tips.length]),
      [['recovery', 1, 1]],
    );
    rmSync(path);
    box.tips('scan');
    assert.deepEqual([box.json('sessions'), contents(box)], [[], ['dbmate status']]);
  });

  it('lays new evidence over a shared tip without touching its file, until it is shared again', () => {
    const box = sandbox();
    box.tips('extract', box.put('transcripts/a.jsonl', story(...wrongFlag())));
    const file = join(box.store, box.files()[0]);
    const before = readFileSync(file, 'utf8');
    box.put('transcripts/b.jsonl', story(...wrongFlag()));
    box.tips('scan');
    const [tip, ...others] = box.json('list');
    assert.deepEqual([tip.evidence.length, others, readFileSync(file, 'utf8')], [2, [], before]);
    box.tips('share', tip.id);
    assert.equal(readFileSync(file, 'utf8').match(/excerpt/g).length, 2);
  });

  it('does not bring back a deleted tip from the same evidence, nor a dismissed one from any', () => {
    const box = sandbox();
    const seeAgain = (name) => box.put(`transcripts/${name}.jsonl`, story(...wrongFlag())) && box.tips('scan');
    seeAgain('a');
    rmSync(join(box.store, 'local', box.files('.tips/local')[0]));
    box.tips('scan');
    assert.deepEqual(contents(box), []);
    seeAgain('b');
    const [{ id }] = box.json('list');
    box.tips('dismiss', id);
    seeAgain('c');
    box.tips('import', 'transcripts');
    assert.deepEqual(contents(box), []);
    box.tips('dismiss', '--undo', id);
    assert.deepEqual(
      box.json('list').map((tip) => [tip.id, tip.status]),
      [[id, 'active']],
    );
  });

  it("honours a teammate's dismissal that came by git", () => {
    const [ours, theirs] = [sandbox(), sandbox()];
    theirs.tips('extract', theirs.put('a.jsonl', story(...wrongFlag())));
    theirs.tips('dismiss', theirs.json('list')[0].id);
    const [name] = theirs.files('.tips/.archive');
    ours.put(`.tips/.archive/${name}`, readFileSync(join(theirs.store, '.archive', name)));
    ours.put('transcripts/a.jsonl', story(...wrongFlag()));
    assert.match(ours.tips('scan'), /it was dismissed/);
  });

  it('restores local tips, with their hand edits, after git clean', () => {
    const box = sandbox();
    box.put('transcripts/a.jsonl', story(...wrongFlag()));
    box.tips('scan');
    const path = join(box.store, 'local', box.files('.tips/local')[0]);
    writeFileSync(path, readFileSync(path, 'utf8').replace('has no', 'lacks a'));
    box.tips('list');
    box.git('clean', '-fdx');
    assert.match(box.tips('list'), /lacks a/);
    assert.equal(box.git('status', '--porcelain'), '');
  });

  it('shares local tips between worktrees, and nothing between folders of the same name', () => {
    const box = sandbox();
    box.git('commit', '--allow-empty', '-m', 'start');
    box.git('worktree', 'add', '../feature');
    const cwd = join(box.root, '../feature');
    box.put('../feature/transcripts/a.jsonl', story(...wrongFlag()));
    assert.equal(box.try(['scan'], { cwd }).status, 0);
    box.git('worktree', 'remove', '--force', cwd);
    assert.deepEqual([contents(box), contents(sandbox({ home: box.home }))], [['dbmate status'], []]);
  });

  it('gives one tip when several scans run at once', async () => {
    const box = sandbox();
    for (const name of 'abc') box.put(`transcripts/${name}.jsonl`, story(...wrongFlag()));
    const runs = await Promise.all([1, 2, 3, 4].map(() => box.start(['scan']).done));
    assert.deepEqual(
      runs.map(({ status }) => status),
      [0, 0, 0, 0],
    );
    assert.deepEqual([box.files('.tips/local').length, box.json('list')[0].evidence.length], [1, 3]);
  });
});

describe('tips watch', () => {
  it('learns from an append, a new nested folder and a new agent session, and stops on a signal', async () => {
    const box = sandbox();
    const session = startSession({ cwd: box.root });
    const path = box.claudeSession('live.jsonl', session.opening);
    mkdirSync(join(box.home, '.codex/sessions'), { recursive: true });
    const run = box.start(['watch', '--yes']);
    try {
      await eventually(() => run.stdout.includes('Watching'));
      const lines = session.more(...wrongFlag('one up'));
      appendFileSync(path, lines.slice(0, 400));
      await new Promise((resolve) => setTimeout(resolve, 300));
      appendFileSync(path, lines.slice(400));
      await eventually(() => run.stdout.includes('+ `one up`'));
      box.put('a/b/trajectories/x.jsonl', story(...wrongFlag('two up')));
      await eventually(() => run.stdout.includes('+ `two up`'));
      const item = (type, payload) => `${JSON.stringify({ timestamp: '2026-05-01T10:00:00.000Z', type, payload })}\n`;
      const call = item('response_item', {
        type: 'function_call',
        name: 'exec_command',
        call_id: 'c1',
        arguments: '{"cmd":"three up --x1"}',
      });
      const output = item('response_item', {
        type: 'function_call_output',
        call_id: 'c1',
        output: 'Exit code: 1\nOutput:\nunknown flag: --x1',
      });
      mkdirSync(join(box.home, '.codex/sessions/2026/05/01'), { recursive: true });
      writeFileSync(
        join(box.home, '.codex/sessions/2026/05/01/rollout-1.jsonl'),
        item('session_meta', { id: 'x', cwd: box.root }) + call + output,
      );
      await eventually(() => run.stdout.includes('+ `three up`'));
    } finally {
      run.child.kill('SIGINT');
    }
    assert.deepEqual([(await run.done).status, run.stderr], [0, '']);
  });
});
