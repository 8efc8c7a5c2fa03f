// How the `tips` command behaves towards a person, a pipe and a script.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { EXAMPLES } from '../../src/cli/help';
import { buildProgram } from '../../src/cli/program';
import { put } from '../support/folders';
import { CLI, sandbox } from '../support/project';
import { story, wrongFlag } from '../support/story';

const visible = (program) => program.createHelp().visibleCommands(program);

/** Runs with the reading end of these streams closed. */
function unread(box, args, streams = ['stdout']) {
  const run = box.start(args);
  for (const stream of streams) run.child[stream].destroy();
  return run.done;
}

describe('help', () => {
  it('starts with the first steps, and fits 80 columns', () => {
    const help = sandbox().tips('--help');
    assert.match(help, /^Start here.*\n {2}tips scan /);
    assert.deepEqual(
      help.split('\n').filter((line) => line.length > 80),
      [],
    );
  });

  it('ends with examples, however it is asked for', () => {
    const box = sandbox();
    assert.match(box.tips('help', 'inject'), /\nExamples:\n {2}tips inject "add a migration/);
    assert.equal(box.tips('inject', '-h'), box.tips('help', 'inject'));
  });

  it('has examples for every command, and each one parses', async () => {
    const names = visible(buildProgram()).map((command) => command.name());
    assert.deepEqual([...Object.keys(EXAMPLES), 'help'].sort(), names.sort());
    for (const [name, examples] of Object.entries(EXAMPLES)) {
      for (const [args] of examples) {
        const words = args.replace(/ [<>] \S+$/, '').match(/"[^"]*"|\S+/g) ?? [];
        const program = buildProgram();
        let ran = false;
        const command = program.commands.find((each) => each.name() === name);
        command.exitOverride().action(() => void (ran = true));
        await program.parseAsync([name, ...words], { from: 'user' });
        assert.ok(ran, `tips ${name} ${args}`);
      }
    }
  });

  it('describes every argument', () => {
    const bare = visible(buildProgram()).filter(
      (command) => command.name() !== 'help' && command.registeredArguments.some(({ description }) => !description),
    );
    assert.deepEqual(
      bare.map((command) => command.name()),
      [],
    );
  });

  it('answers a typo with the nearest command, on stderr', () => {
    const { status, stdout, stderr } = sandbox().try(['scna']);
    assert.deepEqual([status, stdout], [1, '']);
    assert.match(stderr, /Did you mean scan\?[^]*tips help COMMAND/);
  });
});

describe('pipes and exit status', () => {
  it('finishes its work when nobody reads the output', async () => {
    const box = sandbox();
    const { status, stderr } = await unread(box, ['connect', 'claude-code', '--yes']);
    assert.deepEqual([status, stderr], [0, '']);
    assert.ok(existsSync(join(box.root, '.claude/settings.local.json')));
  });

  it('keeps the status of a failed check when nobody reads it', async () => {
    const box = sandbox();
    box.tips('extract', box.put('run.jsonl', story(...wrongFlag())));
    assert.equal((await unread(box, ['check', 'dbmate status --timing', '--strict'])).status, 1);
  });

  it('survives a closed stderr', async () => {
    assert.equal((await unread(sandbox(), ['list'], ['stdout', 'stderr'])).status, 0);
  });

  it('stops watching when nobody reads', async () => {
    const box = sandbox();
    box.put('transcripts/run.jsonl', story(...wrongFlag()));
    assert.equal((await unread(box, ['watch'])).status, 0);
  });

  it('says so when the output has nowhere to go', function () {
    if (!existsSync('/dev/full')) this.skip();
    const full = openSync('/dev/full', 'w');
    const { status, stderr } = sandbox().try(['list', '--json'], { stdio: ['ignore', full, 'pipe'] });
    closeSync(full);
    assert.equal(status, 1);
    assert.match(stderr, /the disk is full/);
  });

  it('tells a bug from an error by its status', () => {
    const box = sandbox();
    const bug = put(box.home, 'bug.js', 'process.stdout.write = () => { throw new TypeError("broken"); };');
    assert.equal(box.try(['list'], { env: { ...box.env, NODE_OPTIONS: `--require ${bug}` } }).status, 70);
    assert.equal(box.try(['show', 'no-such-tip']).status, 1);
  });

  it("reads its arguments under the editor's runtime as under Node", () => {
    const box = sandbox();
    const electron = put(box.home, 'electron.js', 'process.versions.electron = "39.0.0";');
    const { stdout } = box.try(['list', '--json'], { env: { ...box.env, NODE_OPTIONS: `--require ${electron}` } });
    assert.equal(stdout, '[]\n');
  });
});

describe('on a terminal', () => {
  it('shows progress, with no colour or other escape code; a pipe gets none', function () {
    if (process.platform !== 'linux') this.skip();
    const box = sandbox();
    for (const name of ['a', 'b', 'c']) box.put(`runs/${name}.jsonl`, story(...wrongFlag(`${name}tool up`, '--x')));
    const tips = `'${process.execPath}' '${CLI}'`;
    const { stdout, error } = spawnSync(
      'script',
      ['-qec', `${tips} import runs; ${tips} list; ${tips} -h`, '/dev/null'],
      {
        cwd: box.root,
        env: { ...box.env, TERM: 'xterm-256color', NO_COLOR: '1' },
        encoding: 'utf8',
      },
    );
    if (error) this.skip();
    assert.match(stdout, /\r\d of 3 [^]*Total: 3[^]*Start here/);
    assert.ok(!stdout.includes('\x1b'));
    assert.doesNotMatch(box.try(['import', 'runs']).stderr, /\r/);
  });
});
