import assert from 'node:assert/strict';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { importDays, migrationDay, mixedDays, webDay } from '../support/habits';
import { agentSession, bash, choresDone, deliveries } from '../support/hooks';
import { sandbox } from '../support/project';
import { chatReply, startProvider } from '../support/provider';
import { fails, passes, refused, story, wrongFlag } from '../support/story';

function withHistory(days) {
  const box = sandbox();
  importDays(box, days);
  box.tips('connect', 'claude-code', '--yes');
  return box;
}

const reading = (box, path) => ({
  tool_name: 'Read',
  tool_input: { file_path: join(box.root, path) },
  tool_response: {},
});
const row = ({ methods }, name) => methods.find((method) => method.name.startsWith(name));

describe('looking ahead', () => {
  it('gives a tip a few calls before its mistake, and not in other work', () => {
    const box = withHistory(mixedDays(24));
    const session = agentSession(box);
    assert.equal(session.passes('npm test'), '');
    assert.match(session.passes('make db'), /has no `--timing` flag/);
    assert.equal(session.passes('make seed'), '');
    assert.equal(deliveries(box)[0].occasion, 'prediction');
  });

  it('stays off where the history is too short to show that it works', () => {
    const box = withHistory(mixedDays(4));
    assert.equal(agentSession(box).passes('make db'), '');
    assert.deepEqual(
      box.json('replay').trials.filter(({ weight }) => weight),
      [],
    );
  });

  it('goes on foreseeing a mistake that its tip has been preventing', () => {
    const box = withHistory(mixedDays(6));
    const { stdout: block } = box.try(['inject', 'dbmate status']);
    importDays(
      box,
      Array.from({ length: 40 }, () =>
        migrationDay([passes('tips inject db', block), passes('dbmate status --verbose')]),
      ),
    );
    box.tips('connect', 'claude-code');
    assert.match(agentSession(box).passes('make seed'), /--timing/);
  });

  it('does not take the retry after a mistake for something to foresee', () => {
    const lookAround = Array(12).fill(passes('ls'));
    const day = () => story(...wrongFlag(), ...Array(3).fill(passes('dbmate status')), ...lookAround);
    assert.equal(agentSession(withHistory(Array.from({ length: 24 }, day))).passes('dbmate status'), '');
  });

  it('briefs first on the mistakes that no call foretells', () => {
    const surprise = (i) => (i % 4 === 3 ? story(...wrongFlag('helm list', '--wide'), passes('npm test')) : webDay());
    const box = withHistory(Array.from({ length: 24 }, (_, i) => (i % 2 ? surprise(i) : migrationDay())));
    assert.match(agentSession(box).start(), /--wide[^]*--timing/);
  });

  it('gives the tip about a file when the agent touches it', () => {
    const box = withHistory([story(passes('ls'))]);
    box.put('db/schema.sql', '');
    box.putTip({ id: 'schema', content: '`db/schema.sql` is generated; change the migrations.' });
    box.tips('connect', 'claude-code');
    const session = agentSession(box);
    assert.equal(session.told('PostToolUse', reading(box, 'db/other.sql')), '');
    assert.match(session.told('PostToolUse', reading(box, 'db/schema.sql')), /is generated/);
  });

  it('tells the agent and the user, once, of a loop on one error', () => {
    const session = agentSession(withHistory([story(passes('ls'))]));
    const fail = (error) =>
      session.fire('PostToolUseFailure', { ...bash('make deploy'), error: `Exit code 1\nError: ${error}` });
    assert.deepEqual(
      [fail('quota 1 used up'), fail('another fault'), fail('quota 2 used up')],
      [undefined, undefined, undefined],
    );
    const { systemMessage, hookSpecificOutput } = fail('quota 3 used up');
    for (const text of [systemMessage, hookSpecificOutput.additionalContext])
      assert.match(text, /`make deploy` has failed 3 times/);
    assert.equal(fail('quota 4 used up'), undefined);
  });

  it('knows the way of a session that ended badly, unless another got past it', () => {
    const errors = [
      ['terraform plan', 'Error: provider mismatch'],
      ['terraform init', 'Error: backend is unreachable'],
    ];
    const walk = (box) => {
      const session = agentSession(box);
      return errors.map((error) => /same errors as one on \d{4}-/.test(session.fails(...error)));
    };
    const stumbles = () => errors.map((error) => fails(...error));
    assert.deepEqual(walk(withHistory([story(...stumbles())])), [false, true]);
    assert.deepEqual(
      walk(
        withHistory([story(...stumbles()), story(...stumbles(), passes('terraform init'), passes('terraform plan'))]),
      ),
      [false, false],
    );
  });

  describe('a guard', () => {
    const hasBeforeHook = (box) =>
      readFileSync(join(box.root, '.claude/settings.local.json'), 'utf8').includes('PreToolUse');

    it('refuses a call once, with the fix, and lets the same call through', async () => {
      const box = withHistory([story(...wrongFlag())]);
      const [{ id }] = box.json('list');
      assert.ok(!hasBeforeHook(box));
      assert.match(box.tips('guard', id), /before-tool hook was added for Claude Code/);
      const session = agentSession(box);
      const before = (command) => session.fire('PreToolUse', bash(command))?.hookSpecificOutput;
      assert.notEqual(session.start(), '');
      assert.equal(before('dbmate status'), undefined);
      const { permissionDecision, permissionDecisionReason: reason } = before('dbmate status --timing');
      assert.deepEqual([permissionDecision, /dbmate status --verbose/.test(reason)], ['deny', true]);
      assert.equal(before('dbmate status --timing'), undefined);
      assert.equal(
        agentSession(box, 'claude-code', { cursor_version: '3' }).fire('PreToolUse', bash('dbmate status --timing')),
        undefined,
      );

      const turnedBack = () => story(refused('dbmate status --timing', `PreToolUse:Bash hook error: ${reason}`));
      importDays(box, [turnedBack(), turnedBack()]);
      assert.deepEqual(
        box.json('list').map(({ evidence }) => evidence.length),
        [1],
      );
      box.tips('guard', id, '--off');
      assert.ok(!hasBeforeHook(box));
      await choresDone(box);
    });

    it("that came with a clone, or was edited since, waits for this user's approval", () => {
      const box = withHistory([story(passes('ls'))]);
      const path = box.putTip({
        id: 'theirs',
        guard: true,
        content: 'Never push.',
        match: { program: 'git', subcommand: 'push' },
      });
      const isGuard = () => box.json('list')[0].guard;
      assert.equal(isGuard(), false);
      box.tips('guard', 'theirs');
      assert.equal(isGuard(), true);
      appendFileSync(path, '  flags: [-u]\n');
      assert.equal(isGuard(), false);
      box.putTip({ id: 'vague', content: 'Take care.' });
      assert.match(box.try(['guard', 'vague']).stderr, /names no call to refuse/);
    });
  });

  describe('tips replay', () => {
    it('learns only from the past, and counts what each way of delivering would have covered', () => {
      const box = withHistory(mixedDays(40));
      const result = box.json('replay');
      assert.deepEqual([result.sessions, result.repeats, result.lostCalls], [40, 19, 19]);
      assert.equal(row(result, 'on the error').covered, 0);
      const briefing = row(result, 'briefing');
      assert.deepEqual([briefing.covered, briefing.falseAlarms, briefing.callsEarly], [19, 20, 18]);
      for (const { covered, briefingAtEqualTokens } of [row(result, 'predictors'), row(result, 'those')])
        assert.ok(covered > briefingAtEqualTokens);
      assert.equal(row(result, 'those').covered, 19);
      assert.match(box.tips('replay'), /does not show that the agent would have obeyed/);
      assert.match(sandbox().tips('replay'), /no session to replay/);
    });
  });

  describe('tips train', () => {
    /** A model that judges by what it is shown, and whose second prompt selects `best`. */
    async function trained(days, first, best, calls, badReplies = 0) {
      const provider = await startProvider(({ body }) => {
        if (badReplies-- > 0) return chatReply({});
        const [{ content: system }, { content: material }] = body.messages;
        if (system.includes('hindsight')) {
          const matches = material.split(/^MATCH /m).slice(1);
          const verdictOn = (text) => (/AFTER:[^]*FAILED/.test(text) ? 'helpful' : 'false_alarm');
          return chatReply(Object.fromEntries(matches.map((text, i) => [i + 1, verdictOn(text)])));
        }
        if (system.includes('Reflect')) return chatReply({ rule: 'Mind the database.' });
        const names = material.includes('Mind the database') ? best : first;
        const numbers = names.map((name) => Number(new RegExp(`^(\\d+)\\. ${name}$`, 'm').exec(material)[1]));
        return chatReply({ 1: { calls: [...numbers, 999], chance: 90 } });
      });
      const box = withHistory(days);
      const { status, stdout, stderr } = await box.start(['train', '--calls', calls], {
        env: { ...box.env, ...provider.env },
      }).done;
      provider.close();
      assert.equal(status, 0, stderr);
      return { box, stdout, requests: provider.requests };
    }

    it('labels past matches, keeps to its calls, and drops a prompt that loses on unseen sessions', async () => {
      const { box, stdout, requests } = await trained(mixedDays(24), ['npm test'], ['npm test'], '12');
      assert.match(stdout, /labelled \d+ matches. The evolved prompt was not adopted/);
      assert.ok(requests.length <= 12 && requests.some(({ text }) => text.includes('needed and not chosen')));
      const [judged, evolved] = box.json('replay').trials.slice(3);
      assert.deepEqual([judged.lift > 0, evolved.lift], [true, undefined]);
    });

    it('adopts a prompt that wins on unseen sessions, and a hook then uses it with no model', async () => {
      // Habits changed: counting can't know what now leads to the mistake, and this model does.
      const earlier = mixedDays(21);
      const later = Array.from({ length: 9 }, () =>
        story(...Array(20).fill(passes('ls')), ...Array(10).fill(passes('npm test')), ...wrongFlag()),
      );
      const { box, stdout } = await trained([...earlier, ...later], ['npm test'], [], '2');
      assert.match(stdout, /The evolved prompt was adopted/);
      assert.ok(box.json('replay').trials.at(-1).weight > 0);
      assert.match(agentSession(box).passes('npm test'), /--timing/);
    });

    it('goes on after a reply that is of no use, and asks nothing that a local model has no room for', async () => {
      const long = (i) => passes(`make ${i % 2 ? 'db' : 'seed'} ${'TABLE=orders '.repeat(12)}`);
      const days = Array.from({ length: 24 }, (_, i) =>
        i % 2 ? webDay() : migrationDay([...Array.from({ length: 8 }, (_, at) => long(at)), ...wrongFlag()]),
      );
      const { stdout, requests } = await trained(days, [], [], '6', 2);
      assert.match(stdout, /labelled [1-9].* 1 reply could not be used/);
      assert.ok(requests.every(({ body }) => body.messages[1].content.length < 5200));
    });

    it('says so where there is no model', () => {
      assert.match(sandbox().try(['train']).stderr, /needs a model/);
    });
  });
});
