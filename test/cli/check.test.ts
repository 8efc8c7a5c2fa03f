import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { jsonLines, put } from '../support/folders';
import { sandbox } from '../support/project';
import { fails, passes, story, uses, wrongFlag } from '../support/story';

let files = 0;
function learnt(...sessions) {
  const box = sandbox();
  const paths = sessions.map((text) => put(box.home, `${++files}.jsonl`, text));
  box.tips('import', ...paths);
  // What a trigger is vetted against outlasts the transcripts.
  for (const path of paths) rmSync(path);
  const check = (text) => JSON.parse(box.try(['check', '-', '--json'], { input: text }).stdout);
  const warned = (text) =>
    check(text)
      .filter(({ tips }) => tips.length)
      .map(({ line }) => line);
  return { ...box, check, warned };
}

describe('tips check', () => {
  it('rates planned calls, one for each line, by the stage and the flag that fail', () => {
    const skill = () => uses('Skill', { skill: 'ship' }, 'Unknown skill: ship', true);
    const box = learnt(story(...wrongFlag(), skill()));
    const calls = [
      { tool: 'Bash', cwd: '/elsewhere', command: 'git fetch && dbmate status -v --timing | tail' },
      { tool: 'Bash', cwd: '/elsewhere', command: 'dbmate status' },
      { tool: 'Bash', command: 'echo "dbmate status --timing"' },
      { tool: 'Skill', input: { skill: 'ship' } },
      { tool: 'Skill', input: { skill: 'review' } },
      { tool: 'Bash', input: { command: 'wrap dbmate status --timing' } },
    ];
    const verdicts = box.check(`\ufeff${jsonLines(calls).replaceAll('\n', '\r\n')}`);
    assert.deepEqual(
      verdicts.map(({ tips }) => tips.length),
      [1, 0, 0, 1, 0, 1],
    );
    assert.ok(verdicts[0].risk > 0.5 && verdicts[1].risk < 0.5 && verdicts[1].risk > 0);
    assert.deepEqual(box.check(jsonLines(calls.slice(0, 3))), verdicts.slice(0, 3));
    assert.deepEqual(box.check(''), []);
    assert.match(box.try(['check', '-'], { input: '{"command":"ls"}\n{"comm' }).stderr, /Line 2 must be a JSON object/);
  });

  it('walks a script without running it, following its `cd`', () => {
    const box = learnt(
      story(
        fails('go test ./...', 'go: go.mod file not found in current directory'),
        passes('cd api && go test ./...'),
      ),
    );
    const script =
      '#!/bin/sh\n# go build\ntouch ran\ngo vet ./...\nif true; then\n  cd api\nfi\ngo build \\\n  ./...\n';
    assert.deepEqual(box.warned(script), [4]);
    const { status, stdout } = box.try(['check', box.put('ci.sh', script), '--strict']);
    assert.deepEqual([status, existsSync(join(box.root, 'ran'))], [1, false]);
    assert.match(stdout, /^Line 4: go vet .\/...\n {2}Warning: `go` fails at the top/);
    assert.equal(box.try(['check', 'cd api && go vet', '--strict']).status, 0);
    assert.match(box.try(['check', 'plna.md']).stderr, /no such file/);
  });

  it('finds commands in a plan in prose, with or without backticks, and tips on its subjects', () => {
    const box = learnt(story(...wrongFlag()));
    box.putTip({ id: 'locks', content: 'Add a Postgres index concurrently, or it locks the table.' });
    const plan = [
      '# Plan',
      "1. Don't forget the changelog.",
      '2. Run dbmate status --timing to see what is pending.',
      '3. Add a Postgres index to the orders table.',
      '```python\nprint("dbmate status --timing")\n```',
      '```sh\n$ dbmate status --timing\n```',
      'Then check `dbmate status`.',
    ].join('\n');
    assert.deepEqual(box.warned(plan), [3, 9]);
    assert.deepEqual(
      box.check(plan).flatMap(({ line, related }) => related.map((id) => [line, id])),
      [[4, 'locks']],
    );
  });

  it('keeps quiet a trigger that has fired on calls that worked', () => {
    const commit = () =>
      story(
        fails('git commit -m x', 'husky - pre-commit script failed (code 1)'),
        passes('npm run lint'),
        passes('git commit -m x'),
      );
    const [{ tips, related }] = learnt(commit(), commit()).check('git commit -m y');
    assert.deepEqual([tips.length, related.length], [0, 1]);
  });

  it('narrows one to what its failures have in common, and what worked has not', () => {
    const day = () =>
      story(
        passes('kubectl apply -f app.yaml'),
        fails('kubectl apply --prune -f app.yaml', 'error: all resources selected for prune'),
      );
    const box = learnt(day(), day());
    assert.deepEqual(box.warned('kubectl apply -f app.yaml\nkubectl apply --prune -f db.yaml'), [2]);
  });

  it('warns from a hand-written tip by the command that it says to avoid, and never from a held one', () => {
    const box = learnt(story(passes('ls')));
    box.putTip({
      id: 'pnpm',
      content: 'This project uses pnpm.',
      steps: ['Run `pnpm install`'],
      negative_example: '`npm install`',
    });
    box.putTip({ id: 'held', status: 'held', content: 'No yarn.', match: { program: 'yarn' } });
    assert.deepEqual(box.warned('pnpm install\nnpm install left-pad\nyarn'), [2]);
  });

  it('tells a wildcard that zsh would choke on from one that is quoted or meant', () => {
    const box = learnt(
      story(fails('curl https://example.com/a?b=1', 'zsh: no matches found: https://example.com/a?b=1')),
    );
    assert.deepEqual(
      box.warned(
        `gh api repos/x?recursive=1\ncurl 'https://example.com/?a'\nls *.ts\necho $?\n[ -f x ]\npip install app[dev]`,
      ),
      [1, 6],
    );
  });
});
