import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { sandbox } from '../support/project';
import { fails, passes, says, startSession, story, storyIn, uses, wrongFlag } from '../support/story';

describe('tips extract and import', () => {
  it('saves a tip with its evidence, strengthens it, and adds nothing on a second reading', () => {
    const box = sandbox();
    const [first, second] = ['a.jsonl', 'b.jsonl'].map((name) => box.put(name, story(...wrongFlag())));
    assert.match(
      box.tips('extract', first, '--domain', 'db'),
      /^Outcome: recovery\nExtracted 1 tip\(s\)\ntip-\d{8}-[\da-f]{6} \[medium\] \(recovery\/db\)\n/,
    );
    assert.deepEqual(JSON.parse(box.tips('import', first, second)), { files: 2, tips: 0, dryRun: false });
    const written = readFileSync(join(box.store, box.files()[0]), 'utf8');
    assert.match(box.tips('extract', second), /Extracted 0 tip\(s\)\n.*1 tip already known/);
    assert.equal(readFileSync(join(box.store, box.files()[0]), 'utf8'), written);
    assert.deepEqual(
      box.json('list').map(({ evidence, domain }) => [evidence.length, domain]),
      [[2, 'db']],
    );
  });

  it('counts sessions across separate runs', () => {
    const box = sandbox();
    const mistake = () => story(fails('yq .a x.yml', 'bash: yq: command not found'));
    box.tips('import', box.put('a.jsonl', mistake()));
    assert.equal(box.files().length, 0);
    box.try(['extract', '-'], { input: mistake() });
    assert.equal(box.files().length, 1);
  });

  it('writes nothing in a dry run, and shows no id', () => {
    const box = sandbox();
    assert.match(
      box.tips('extract', '--dry-run', box.put('a.jsonl', story(...wrongFlag()))),
      /Extracted 1 tip\(s\)\n\(not saved\)/,
    );
    assert.deepEqual([existsSync(box.store), existsSync(box.env.TIPS_HOME)], [false, false]);
  });

  it('reads one section, and refuses a section that is not there', () => {
    const box = sandbox();
    const path = box.put(
      'notes.md',
      '# A\nLesson: always run `make a` after a pull.\n## Inner\nLesson: never run `make b` twice in a row.\n# B\nLesson: always run `make c` before a push.\n',
    );
    assert.equal(box.json('extract', path, '--section', 'a').created.length, 2);
    const { status, stderr } = box.try(['extract', path, '--section', 'Z']);
    assert.deepEqual([status, box.files().length], [1, 2]);
    assert.match(stderr, /no section "Z"; its headings include "A", "Inner" and "B"/);
  });

  it('says what failed when there is no tip, and starts a tip from it', () => {
    const box = sandbox();
    const printed = box.tips('extract', box.put('run.log', '$ make release\nerror: the signing key has expired\n'));
    assert.match(printed, /1 call, 1 failed[^]*make release → error: the signing key has expired/);
    box.tips('add', '--failure', /--failure (\w+)/.exec(printed)[1], '--step', 'Ask for a new key');
    const [tip] = box.json('list');
    assert.deepEqual(
      [tip.content, tip.status, tip.evidence.length],
      ['`make release` fails with "the signing key has expired".', 'active', 1],
    );
  });

  it('names each file that it cannot read, and learns from the others', () => {
    const box = sandbox();
    const files = {
      'a.bin': Buffer.from([0, 1]),
      'b.log': '',
      'c.json': '{"name": "x"}',
      'd.json': '{"messages": [{"role',
      'déjà vu.jsonl': story(...wrongFlag()),
    };
    const paths = Object.entries(files).map(([name, content]) => box.put(name, content));
    const { status, stderr } = box.try(['import', ...paths]);
    assert.deepEqual([status, box.files().length], [0, 1]);
    for (const cause of [
      /a\.bin: it is binary/,
      /b\.log: it is empty/,
      /c\.json: it is JSON, but not a transcript/,
      /d\.json: its JSON is cut off/,
    ])
      assert.match(stderr, cause);
    const missing = box.try(['import', paths.at(-1), 'nowhere.jsonl']);
    assert.equal(missing.status, 1);
    assert.match(missing.stderr, /nowhere\.jsonl: no such file/);
  });

  it('counts one session saved under two names once', () => {
    const box = sandbox();
    const text = story(...wrongFlag());
    assert.match(
      box.try(['import', box.put('a.jsonl', text), box.put('copy/a.txt', text)]).stderr,
      /Read 1 session \(Claude Code\): 2 calls/,
    );
    assert.deepEqual([box.json('sessions').length, box.json('list')[0].evidence.length], [1, 1]);
  });

  it('rewords its own tip when the fix arrives, but never one that was edited', () => {
    for (const edited of [false, true]) {
      const box = sandbox();
      const session = startSession();
      const [failure, fix] = wrongFlag();
      const path = box.put('a.jsonl', session.opening + session.more(failure));
      box.tips('import', path);
      const file = join(box.store, box.files()[0]);
      if (edited) box.put(`.tips/${box.files()[0]}`, readFileSync(file, 'utf8').replace('has no', 'lacks a'));
      appendFileSync(path, session.more(fix));
      box.tips('import', path);
      assert.deepEqual(
        box.json('list').map(({ steps }) => steps[0].includes('--verbose')),
        [!edited],
      );
    }
  });

  it("pools single guesses at one program's flags, until one of them recurs", () => {
    const box = sandbox();
    const guess = (name, flag) => box.tips('import', box.put(`${name}.jsonl`, story(...wrongFlag('mux send', flag))));
    const active = () =>
      box
        .json('list', '--status', 'active')
        .map(({ content }) => content)
        .sort();
    ['--to', '--msg', '--now'].forEach((flag, i) => guess(i, flag));
    const pooled =
      'Agents keep guessing flags that `mux` does not have: `mux send --to`, `mux send --msg` and `mux send --now`.';
    assert.deepEqual([active(), box.json('list', '--status', 'superseded').length], [[pooled], 2]);
    guess('again', '--to');
    assert.deepEqual(active(), [pooled, '`mux send` has no `--to` flag.']);
  });

  it('holds a tip whose mistake works later in the same session, until a person overrules that', () => {
    const [box, session] = [sandbox(), startSession()];
    const start = session.opening + session.more(...wrongFlag());
    box.tips('import', box.put('a.jsonl', start));
    box.tips('import', box.put('a.jsonl', start + session.more(passes('dbmate status --timing'))));
    const [tip] = box.json('list');
    assert.match(`${tip.status}: ${tip.held_because}`, /^held: what it warns of worked on \d{4}-\d\d-\d\d$/);
    box.tips('approve', tip.id);
    box.tips('import', 'a.jsonl');
    assert.equal(box.json('list')[0].status, 'active');
  });

  it("retires the learner's tip after a month in which its mistake worked, and learns it again if that fails", () => {
    const box = sandbox();
    const daysIn = (day) => ({ now: (day - 100) * 86_400_000 });
    const after = (name, text) => {
      box.put(`transcripts/${name}.jsonl`, text);
      box.tips('scan');
      return box
        .json('list')
        .filter(({ content }) => content.includes('has no'))
        .map(({ content, status }) => `${/--\w+/.exec(content)} ${status}`)
        .sort();
    };
    const on = (day, ...steps) => after(day, storyIn(daysIn(day), ...steps));
    const first = startSession(daysIn(1));
    const start = first.opening + first.more(...wrongFlag(), ...wrongFlag('helm list', '--wide'));
    after(1, start);
    box.tips('share', box.json('list').find(({ content }) => content.includes('--wide')).id);
    after(1, start + first.more(passes('dbmate status --timing'), passes('helm list --wide')));
    assert.deepEqual(on(20, passes('make')), ['--timing held', '--wide held']);
    assert.deepEqual(on(40, passes('make')), ['--wide held']);
    const [archived] = box.files('.tips/local/.archive');
    assert.match(readFileSync(join(box.store, 'local/.archive', archived), 'utf8'), /retired_because: .* now works/);
    assert.deepEqual(on(50, passes('make')), ['--wide held']);
    assert.deepEqual(on(60, ...wrongFlag()), ['--timing active', '--wide held']);
  });

  it("leaves out what the project's instructions already say", () => {
    const box = sandbox();
    box.put('AGENTS.md', '- Do not pass `--timing` to `dbmate status`.\n');
    assert.match(box.tips('extract', box.put('a.jsonl', story(...wrongFlag()))), /instruction files already say it/);
    assert.equal(box.files().length, 0);
  });

  it('points at the instruction that causes a repeated failure', () => {
    const box = sandbox();
    box.put(
      'CLAUDE.md',
      '# Database\n\nCheck migrations with `dbmate status --timing`.\nSee `dbmate status` for more.\n',
    );
    const { stderr } = box.try([
      'import',
      ...['a', 'b'].map((name) => box.put(`${name}.jsonl`, story(...wrongFlag()))),
    ]);
    assert.deepEqual(stderr.match(/CLAUDE\.md:\d+: Following this line failed 2 times/g), [
      'CLAUDE.md:3: Following this line failed 2 times',
    ]);
  });

  it('lets a secret from any field reach no file and no output', () => {
    const box = sandbox();
    const secret = (n) => `ghp_PLANTED${n}${'x'.repeat(28)}`;
    const text = storyIn(
      { cwd: `/home/dev/${secret(1)}`, prompt: `use ${secret(2)}` },
      says(`Lesson: always use \`${secret(3)}\`.`),
      fails(
        `DB_PASSWORD=PLANTED4 dbmate status --timing --token PLANTED5`,
        `Error: unknown flag: --timing (${secret(6)})`,
      ),
      passes('DB_PASSWORD=PLANTED4 dbmate status --url postgres://app:PLANTED7@db/shop'),
      uses(secret(8), { password: 'PLANTED9', [secret(10)]: 'x' }, secret(11), true),
    ).replaceAll(/toolu_session/g, secret(12));
    const paths = [
      box.put('logs/a.jsonl', text),
      box.put(
        'logs/b.log',
        `${'filler\n\n'.repeat(200)}$ ssh deploy --token PLANTED14\nAuthorization: Bearer PLANTED15`,
      ),
    ];
    const imported = box.try(['import', ...paths]);
    const stored = [box.store, box.env.TIPS_HOME]
      .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
      .filter((path) => statSync(path).isFile());
    assert.equal(box.files().length, 1);
    for (const kept of [
      imported.stderr,
      box.tips('analyze', paths[0], '--json'),
      box.tips('sessions', '--json'),
      ...stored.map((path) => readFileSync(path, 'utf8')),
    ]) {
      assert.deepEqual(kept.match(/PLANTED\d+/g), null);
    }
  });
});
