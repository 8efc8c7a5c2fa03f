import assert from 'node:assert/strict';
import { loadCatalog } from '../../../src/core/project/store/catalog';
import { composeBlock } from '../../../src/core/project/recall/recall';
import { putAll, threeChanges, threeViews } from '../../support/histories';
import { agentSession } from '../../support/hooks';
import { seenOn, storeWith, tipsOf } from '../../support/teams';

const always = { id: 'always', content: 'Always run alembic before pytest.' };
const never = { id: 'never', content: 'Never run alembic before pytest.' };
const statuses = (box) => Object.fromEntries(box.json('list').map(({ id, status }) => [id, status]));

function merged(ours, theirs) {
  const [box, other] = [storeWith(ours), storeWith(theirs)];
  return { box, other, printed: box.tips('merge', other.root, '--yes') };
}

async function givenOn(box, platform, agent, task = 'run alembic before pytest') {
  const project = box.project();
  project.machine.platform = platform;
  return (await composeBlock(project, await loadCatalog(project), { task }, { agent })).entries.map(
    ({ tip }) => tip.id,
  );
}

describe('contradictions in a merge', () => {
  it('are settled for the tip with later and better evidence', () => {
    const { box, printed } = merged({ ...always, evidence: seenOn('a', 1) }, { ...never, evidence: seenOn('b', 5, 9) });
    assert.match(printed, /gives way to never/);
    assert.deepEqual(statuses(box), { always: 'superseded', never: 'active' });
    assert.doesNotMatch(box.tips('inject', 'alembic'), /Always run/);
  });

  it('are found where each runs the command that the other avoids', () => {
    const tip = (id, content, run, avoid) => ({
      id,
      content,
      steps: [`Run \`${run}\``],
      negative_example: `\`${avoid}\``,
    });
    const { box } = merged(
      tip('npm', 'The lock file belongs to npm.', 'npm test', 'pnpm test'),
      tip('pnpm', 'This is a workspace of several packages.', 'pnpm test', 'npm test'),
    );
    assert.deepEqual(statuses(box), { npm: 'held', pnpm: 'held' });
  });

  it('hold both where one has more evidence and the other later, and show them side by side', () => {
    const { box } = merged({ ...always, evidence: seenOn('a', 1, 2, 3, 4) }, { ...never, evidence: seenOn('b', 9) });
    assert.deepEqual(statuses(box), { always: 'held', never: 'held' });
    assert.doesNotMatch(box.tips('inject', 'alembic'), /before pytest/);
    assert.match(box.tips('conflicts'), /Says +Always run.* │ Never run[^]*seen 4 times in 4 sessions +│ seen 1 time/);
  });

  it('are found however the negation or the reversal is put', () => {
    const pairs = [
      ['Use the cache when building the docker image.', 'Do not use the cache when building the docker image.'],
      ['Run `cargo fmt` on generated files.', "Don't run `cargo fmt` on generated files."],
      ['Use pnpm instead of npm.', 'Use npm instead of pnpm.'],
      ['Always mock the payment gateway in unit tests.', 'Avoid mocking the payment gateway in unit tests.'],
    ];
    const box = storeWith(...pairs.flat().map((content, i) => ({ id: `tip-${i}`, content })));
    box.tips('merge', '--yes');
    assert.deepEqual(
      box.json('conflicts').map(({ sides }) => sides.map(({ content }) => content)),
      pairs,
    );
  });

  it('are not seen in one lesson told in two ways', () => {
    const { box } = merged(
      { id: 'a', content: 'Run `iconv -f cp1252` on the ledger export, which is not UTF-8.' },
      { id: 'b', content: 'Convert the ledger export to UTF-8 with `iconv -f cp1252`.' },
    );
    assert.deepEqual(statuses(box), { a: 'active', b: 'active' });
  });

  it('are opened again by new evidence', () => {
    const { box, other } = merged({ ...always, evidence: seenOn('a', 1) }, { ...never, evidence: seenOn('b', 5, 9) });
    other.putTip({ ...always, evidence: seenOn('c', 10, 11, 12) });
    box.tips('merge', other.root, '--yes');
    assert.deepEqual(statuses(box), { always: 'active', never: 'superseded' });
  });

  for (const [choice, expected] of Object.entries({
    left: { always: 'active' },
    right: { never: 'active' },
    both: { always: 'active', never: 'active' },
  })) {
    it(`stay as a person chose, here and for the teammate: ${choice}`, () => {
      const { box, other } = merged(always, never);
      box.tips('conflicts', box.json('conflicts')[0].id, choice);
      box.tips('merge', other.root, '--yes');
      other.tips('merge', box.root, '--yes');
      assert.deepEqual([statuses(box), statuses(other), box.json('conflicts')], [expected, expected, []]);
    });

    it(`between two wordings of one id stay as a person chose: ${choice}`, () => {
      const { box, other } = merged(always, { ...never, id: 'always' });
      const [{ id, sides }] = box.json('conflicts');
      box.tips('conflicts', id, choice);
      box.tips('merge', other.root, '--yes');
      other.tips('merge', box.root, '--yes');
      const kept = { left: [sides[0]], right: [sides[1]], both: sides }[choice].map(({ content }) => [
        content,
        'active',
      ]);
      for (const each of [box, other])
        assert.deepEqual(
          each.json('list').map(({ content, status }) => [content, status]),
          kept,
        );
    });
  }

  it('do not hold again a tip that a person has approved', () => {
    const { box, other } = merged(always, never);
    box.tips('approve', 'always');
    box.tips('merge', other.root, '--yes');
    assert.deepEqual(statuses(box), { always: 'active', never: 'held' });
  });

  it('are not consolidated, where they differ only in a small word', () => {
    const box = storeWith(
      ...['on', 'off'].map((id) => ({ id: `tip-${id}`, content: `Turn ${id} source maps in production.` })),
    );
    const { merged, warnings } = JSON.parse(box.tips('consolidate', '--yes'));
    assert.deepEqual([merged, /contradict each other/.test(warnings[0])], [0, true]);
  });

  it("between two teammates' positions on a topic are settled for the later", () => {
    const histories = [threeChanges(), threeViews()];
    const [ana, ben] = [
      [6, 3],
      [8, 4],
    ].map((lengths) => {
      const box = storeWith();
      box.tips(
        'import',
        ...putAll(
          box,
          histories.flatMap((sessions, i) => sessions.slice(0, lengths[i])),
        ),
      );
      box.tips('compact');
      assert.deepEqual(box.json('merge').changes, []);
      for (const { id, fingerprint } of box.json('list', '--status', 'active'))
        if (fingerprint.startsWith('topic-')) box.tips('share', id);
      return box;
    });
    ana.tips('merge', ben.root, '--yes');
    const block = ana.tips('inject', 'run the tests, and weigh the main risk');
    assert.match(block, /with `just test`[^]*is staffing|is staffing[^]*with `just test`/);
    assert.doesNotMatch(block, /with `make test`|data quality/);
  });

  it('refuse an unknown conflict or choice', () => {
    const { box } = merged(always, never);
    assert.match(box.try(['conflicts', 'abcdef', 'left']).stderr, /There is no conflict abcdef/);
    assert.match(box.try(['conflicts', 'abcdef', 'mine']).stderr, /must be left, right or both/);
    assert.match(box.try(['scope', 'never', '--platform', 'amiga']).stderr, /linux, macos, windows; found "amiga"/);
  });
});

describe('advice that differs by platform or agent', () => {
  const where = (place, tip, more) => ({ ...tip, content: `${place}, ${tip.content.toLowerCase()}`, ...more });

  it('is scoped, whichever side has more evidence', async () => {
    const { box } = merged(where('On Linux', always, { evidence: seenOn('a', 7, 8, 9) }), where('On Windows', never));
    assert.deepEqual(statuses(box), { always: 'active', never: 'active' });
    assert.deepEqual([await givenOn(box, 'linux'), await givenOn(box, 'win32')], [['always'], ['never']]);
  });

  it('makes an exception to a general rule', async () => {
    const { box } = merged(always, where('On macOS', never));
    assert.deepEqual(tipsOf(box).always.scope.platforms, ['linux', 'windows']);
    assert.deepEqual([await givenOn(box, 'win32'), await givenOn(box, 'darwin')], [['always'], ['never']]);
  });

  it('leaves a general rule nowhere when every platform has its exception', async () => {
    const box = storeWith(always, ...['Linux', 'macOS', 'Windows'].map((id) => where(`On ${id}`, never, { id })));
    box.tips('merge', '--yes');
    assert.deepEqual([await givenOn(box, 'darwin'), box.json('merge').changes], [['macOS'], []]);
  });

  it("about an agent's own tool belongs to the agent that it was learnt from", async () => {
    const from = (agent) => ({
      match: { tool: 'Task' },
      source: { description: `Learnt by rule from a.jsonl (${agent})` },
    });
    const { box } = merged({ ...always, ...from('Claude Code') }, { ...never, ...from('Codex CLI') });
    assert.deepEqual(await givenOn(box, 'linux', 'codex-mcp-client'), ['never']);
  });

  it("is scoped by a person, and then a hook gives only its own agent's", () => {
    const { box } = merged(always, never);
    box.tips('scope', 'never', '--agent', 'codex');
    assert.deepEqual(statuses(box), { always: 'active', never: 'active' });
    box.tips('connect', 'claude-code', '--yes');
    const told = agentSession(box).prompt('run alembic before pytest');
    assert.deepEqual([/Always run/.test(told), /Never run/.test(told)], [true, false]);
  });
});
