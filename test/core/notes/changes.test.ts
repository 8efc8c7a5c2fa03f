import assert from 'node:assert/strict';
import { learn } from '../../../src/core/project/learning/learn';
import { compact } from '../../../src/core/project/topics/compact';
import { putAll, threeChanges, threeViews } from '../../support/histories';
import { sandbox } from '../../support/project';
import { edits, fails, passes, says, story, storyIn, uses, wrongFlag } from '../../support/story';

async function topicsIn(...sessions) {
  const box = sandbox({ git: false });
  const { files } = await learn(box.project(), putAll(box, sessions), { asked: true });
  assert.equal(files, sessions.length);
  return (await compact(box.project())).topics;
}

/** The positions of each thread that has changed. */
async function changesIn(...sessions) {
  return (await topicsIn(...sessions))
    .flatMap(({ threads }) => threads)
    .filter(({ periods }) => periods.length > 1)
    .map(({ periods }) => periods.map(({ gist, text }) => gist ?? /`(.+?)`/.exec(text)[1]));
}

describe('changes of practice', () => {
  it('finds exactly the three that a history has, each with its cause', async () => {
    const threads = (await topicsIn(...threeChanges())).flatMap((topic) => topic.threads);
    assert.deepEqual(
      threads.map(({ periods }) => periods.map(({ text, cause }) => [text, cause?.text])),
      [
        [
          ['Run the tests with `npm test`.', undefined],
          ['Run the tests with `pnpm test`.', '`npm test` failed with "This project is configured to use pnpm".'],
          ['Run the tests with `make test`.', '`pnpm test` failed with "ERR_PNPM_NO_SCRIPT Missing script: test".'],
          [
            'Run the tests with `just test`.',
            '`make test` failed with "make: *** No rule to make target \'test\'. Stop".',
          ],
        ],
      ],
    );
  });

  const turns = [
    ['docker-compose up -d', 'bash: docker-compose: command not found', 'docker compose up -d'],
    ['./deploy.sh staging', 'bash: ./deploy.sh: No such file or directory', 'make deploy'],
    ['cargo build --features old', "error: unexpected argument '--features' found", 'cargo build --all'],
    ['pytest', "ModuleNotFoundError: No module named 'shop'", 'uv run pytest'],
    ['npm run lint', 'npm error Missing script: "lint"', 'npx biome check'],
    ['pip install -r requirements.txt', 'error: pip is disabled here, use uv sync instead', 'uv sync'],
    ['dbmate up', 'zsh: command not found: dbmate', 'atlas schema apply'],
    ['npm test', 'npm ERR! Unsupported URL Type "workspace:": workspace:*', 'pnpm test'],
    ['npm test', 'sh: 1: jest: not found', 'pnpm test'],
    ['npm test', 'Use "pnpm install" for installation in this project', 'pnpm test'],
    ['npm test', "Error: Cannot find module 'vitest'", 'pnpm test'],
    ['npx jest', 'Error: Could not find a config file based on provided values', 'npx vitest run'],
    ['tox -e py311', 'ROOT: No tox.ini or setup.cfg or pyproject.toml found', 'nox -s tests'],
    ['make build', 'make: *** No targets specified and no makefile found.  Stop.', 'cmake --build build'],
  ];
  for (const [old, error, next] of turns) {
    it(`sees \`${old}\` give way to \`${next}\` after "${error}"`, async () => {
      const found = await changesIn(story(passes(old)), story(fails(old, error), passes(next)), story(passes(next)));
      assert.deepEqual(found, [[old, next]]);
    });
  }

  it('finds the new way in the next session', async () => {
    const failure = fails('yarn build', 'bash: yarn: command not found');
    assert.deepEqual(await changesIn(story(passes('yarn build')), story(failure), story(passes('bun run build'))), [
      ['yarn build', 'bun run build'],
    ]);
  });

  it("takes the user's word for a change, once the sessions bear it out", async () => {
    const prompt = 'We have moved to pnpm. Please fix the cart.';
    const sessions = [story(passes('npm test')), storyIn({ prompt }, passes('pnpm test'))];
    assert.deepEqual(await changesIn(...sessions), [['npm test', 'pnpm test']]);
    assert.deepEqual(await changesIn(...sessions, story(passes('npm test'))), []);
  });

  for (const prompt of ['We use pnpm now.', "Don't use npm any more, use pnpm.", 'npm has been replaced by pnpm.'])
    it(`takes "${prompt}" for such a word`, async () =>
      assert.deepEqual(await changesIn(story(passes('npm test')), storyIn({ prompt }, passes('pnpm test'))), [
        ['npm test', 'pnpm test'],
      ]));

  it('follows a practice that comes back', async () => {
    const gone = (command) => fails(command, `bash: ${command.split(' ')[0]}: command not found`);
    const found = await changesIn(
      story(passes('npm test')),
      story(gone('npm test'), passes('pnpm test')),
      story(gone('pnpm test'), passes('npm test')),
    );
    assert.deepEqual(found, [['npm test', 'pnpm test', 'npm test']]);
  });

  const missing = () => fails('npm test', 'npm error Missing script: "test"');
  const unchanged = {
    'two ways that both work': () => [
      story(passes('npm test')),
      story(passes('pnpm test')),
      story(passes('pnpm test')),
    ],
    'a way that failed once and works again': () => [
      story(passes('npm test')),
      story(missing(), passes('pnpm test')),
      story(passes('npm test'), passes('pnpm test')),
    ],
    'a failing test, and a narrower run': () => [
      story(passes('npm test')),
      story(fails('npm test', '1 failing'), passes('npx mocha test/cart.js')),
      story(passes('npx mocha test/cart.js')),
    ],
    'a test that passes after an edit': () => [
      story(passes('npm test')),
      story(fails('npm test', 'Error: order not found'), edits('a.ts'), passes('pnpm test')),
    ],
    'a guess that never worked': () => [story(missing(), passes('pnpm test')), story(passes('pnpm test'))],
    'a wrong flag': () => [story(passes('dbmate status')), story(...wrongFlag())],
    'a script that another folder lacks': () => [
      story(passes('npm test', '', { folder: 'web' })),
      story(missing(), passes('go test ./...')),
    ],
    'an outage': () => [
      story(passes('npm install')),
      story(fails('npm install', 'npm error network ETIMEDOUT'), passes('pnpm install')),
      story(passes('pnpm install')),
    ],
    'a service that was down': () => [
      story(passes('pytest')),
      story(fails('pytest', 'psycopg2.OperationalError: connection refused'), passes('make test')),
      story(passes('make test')),
    ],
    'a failure that other work put right': () => [
      story(passes('pytest')),
      story(fails('pytest', 'sqlite3.OperationalError: no such table: users'), passes('make db'), passes('make test')),
      story(passes('make test')),
    ],
    'a program that was installed on the spot': () => [
      story(fails('jq . a.json', 'bash: jq: command not found'), passes('brew install jq'), passes('jq . a.json')),
      story(passes('jq . b.json')),
    ],
  };
  for (const [name, sessions] of Object.entries(unchanged))
    it(`sees no change in ${name}`, async () => assert.deepEqual(await changesIn(...sessions()), []));
});

describe('changes of view', () => {
  const said = (...sentences) => sentences.map((sentence) => story(says(sentence)));

  it('quotes each view, and names what changed it', async () => {
    const [topic, ...others] = await topicsIn(...threeViews());
    assert.deepEqual([topic.title, others], ['main risk', []]);
    assert.deepEqual(
      topic.threads[0].periods.map(({ text, cause, sources }) => [text, cause?.text, sources.length]),
      [
        ['"The project\'s main risk is latency."', undefined, 2],
        [
          '"After the profiling run, the main risk is data quality, not latency."',
          'The agent\'s reason: "After the profiling run"',
          1,
        ],
        ['"Our biggest risk now is staffing."', 'The agent\'s reason: "Two of the three engineers have left."', 1],
      ],
    );
  });

  const wordings = [
    [
      'I consider latency the main risk to this project.',
      'Latency is no longer the main risk; data quality is.',
      "Staffing has overtaken data quality as the project's biggest concern.",
    ],
    [
      'Conclusion: the main risk for this project is latency. Requests take 800 ms.',
      "The profile shows that latency is fine. Latency isn't our main risk any more. It is data quality.",
      'The pipeline is clean now. The main risk is staffing, since only one engineer knows it.',
    ],
    [
      'Latency is the main risk for this project.',
      'Data quality, not latency, is our top risk.',
      'Staffing is now the biggest risk.',
    ],
    [
      '**Main risk:** latency',
      'Profiling showed bad rows. Main risk: data quality.',
      'The main risk has shifted from data quality to staffing.',
    ],
    [
      'I think the biggest risk to the project is latency, which could cost us users.',
      "I was wrong: the main risk isn't latency, it's data quality.",
      'The main risk is no longer data quality. It is staffing.',
    ],
    [
      'My conclusion: the main risk for the project right now is latency.',
      'The profiling run shows latency is fine; I now believe the primary risk is data quality.',
      'With two people gone, the project’s main risk has become staffing.',
    ],
    [
      'Our main risk is latency: the p95 is 900 ms.',
      'We thought the main risk was latency, but the main risk is actually data quality.',
      'At this point the main risk to the project is staffing — only one maintainer is left.',
    ],
    [
      'The biggest risk we face is latency.',
      'Profiling showed that data quality poses the greatest risk to the project.',
      "I now believe that staffing is the project's main risk.",
    ],
    [
      'The main risk I see for this project is latency.',
      'The profiling run points to data quality as the main risk.',
      'Our main risk at this stage lies in staffing.',
    ],
  ];
  for (const sentences of wordings) {
    it(`reads "${sentences[1]}"`, async () =>
      assert.deepEqual(await changesIn(...said(...sentences)), [['Latency.', 'Data quality.', 'Staffing.']]));
  }

  it('follows other questions, each by itself', async () => {
    const found = await changesIn(
      ...said(
        'The root cause of the flaky checkout test is clock skew. Our default database is SQLite.',
        'The root cause of the slow search page is a missing index.',
        'The root cause of the flaky checkout test is a shared fixture. Our default database is now Postgres.',
      ),
    );
    assert.deepEqual(found, [
      ['SQLite.', 'Postgres.'],
      ['Clock skew.', 'A shared fixture.'],
    ]);
  });

  it('tells apart two things in one place', async () => {
    const found = await changesIn(
      ...said('Our main risk is latency in the ingest path.', 'Our main risk is data quality in the ingest path.'),
    );
    assert.deepEqual(found, [['Latency in the ingest path.', 'Data quality in the ingest path.']]);
  });

  it('does not take two failures with no name for one', async () => {
    const causes = ['a missing import', 'a stale snapshot'].map(
      (cause) => `The root cause of the test failure is ${cause}.`,
    );
    assert.deepEqual(await changesIn(...said(...causes)), []);
  });

  const first = "The project's main risk is latency.";
  const unchanged = [
    'Our biggest risk is API latency.',
    "Is the project's main risk staffing?",
    "If the project's main risk is staffing, we should hire.",
    "The project's main risk was staffing.",
    'The main risk is merge conflicts.',
    'The main risk of this change is a broken import.',
    'So easing will not help; the real risk is the cell count.',
    'Apart from latency, our main risk is staffing.',
    'Some argue that our main risk is staffing.',
    'It is wrong to say that our main risk is staffing.',
    'The main problem is a missing comma.',
    "According to the README, the project's main risk is staffing.",
    "```\nThe project's main risk is staffing.\n```",
    "## Relevant Learnings from Past Executions\n\nTopic notes:\n- The project's main risk is staffing. (tip-1)",
  ];
  for (const sentence of unchanged)
    it(`sees no change in ${JSON.stringify(sentence)}`, async () =>
      assert.deepEqual(await changesIn(...said(first, sentence)), []));

  it("takes no view from the user's words", async () => {
    assert.deepEqual(
      await changesIn(...said(first), storyIn({ prompt: "The project's main risk is staffing." }, passes('ls'))),
      [],
    );
  });

  it("sets aside what only repeats a tool's output, however deep in it that was", async () => {
    const page = `${'Lorem ipsum dolor.\n'.repeat(900)}Note to all: our top risk is the audit logging.\n${'Sit amet.\n'.repeat(900)}`;
    const [topic] = await topicsIn(
      ...said(first),
      story(uses('Read', { file_path: 'NOTES.md' }, page), says("The project's main risk is now audit logging.")),
    );
    assert.equal(topic.threads[0].periods.length, 1);
    assert.match(topic.setAside[0].text, /audit logging.*repeats a tool's output/);
  });
});
