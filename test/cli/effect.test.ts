import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readAssignments } from '../../src/core/evidence/assignments';
import { put } from '../support/folders';
import { importDays } from '../support/habits';
import { agentSession, choresDone } from '../support/hooks';
import { sandbox } from '../support/project';
import { chatReply, NO_ANALYSIS, startProvider } from '../support/provider';
import { fails, passes, startSession, story, storyIn, wrongFlag } from '../support/story';

const [WRONG, RIGHT] = wrongFlag();

/** With one tip, learnt in the background, and a way to tell of sessions that had its block pasted in. */
function withTip(lesson = () => story(...wrongFlag())) {
  const box = sandbox();
  const source = box.put('transcripts/first.jsonl', lesson());
  box.tips('scan');
  const tip = () => box.json('list')[0];
  const pasted = (block, ...steps) => storyIn({ prompt: `${block}\nGet on with it` }, ...steps);
  const told = (id) => `## Relevant Learnings from Past Executions\n\nFor this task:\n- A tip. (${id})\n`;
  let files = 0;
  const given = (id, ...sessions) => {
    for (const steps of sessions) box.put(`transcripts/${++files}.jsonl`, pasted(told(id), ...steps));
    box.tips('scan');
  };
  return { ...box, source, tip, given };
}

const countsOf = ({ standing: { observed } }) =>
  Object.fromEntries(Object.entries(observed).filter(([, value]) => value > 0));

describe('outcomes from transcripts', () => {
  it('tell followed from ignored from no occasion, and do not change when a session is read again', () => {
    const box = withTip();
    box.given(box.tip().id, [RIGHT], [passes('dbmate status')], [WRONG, RIGHT], [passes('npm test')]);
    assert.deepEqual(countsOf(box.tip()), { delivered: 4, cameUp: 3, worked: 2, ignored: 1 });
    const before = box.tip();
    assert.deepEqual([before.effectiveness.applied_count, before.effectiveness.success_count], [2, 2]);
    box.put('transcripts/copy.jsonl', readFileSync(join(box.root, 'transcripts/1.jsonl')));
    rmSync(join(box.project().state, 'cache'), { recursive: true });
    box.tips('scan');
    assert.deepEqual(box.tip(), before);
    assert.match(readFileSync(before._filePath, 'utf8'), /applied_count: 0/);
  });

  it('make a tip promising, and never proven, on their own', () => {
    const box = withTip();
    box.given(box.tip().id, ...Array(8).fill([RIGHT]));
    assert.equal(box.tip().badge, 'promising');
    assert.match(
      box.tips('show', box.tip().id),
      /Observed: given in 8 sessions, came up in 8, followed with success in 8/,
    );
  });

  it('count from the moment of a delivery by a hook, and for a rule file in the agents that read it', async () => {
    const box = withTip();
    box.tips('connect', 'claude-code', '--yes');
    const written = startSession({ now: -2500 });
    const text = written.opening + written.more(WRONG);
    assert.notEqual(
      agentSession(box, 'claude-code', { session_id: written.id }).fails(
        'dbmate status --timing',
        'Error: unknown flag: --timing',
      ),
      '',
    );
    importDays(box, [text + written.more({ ...passes('sleep 60'), seconds: 60 }, RIGHT)]);
    assert.deepEqual(countsOf(box.tip()), { delivered: 1, cameUp: 1, worked: 1 });
    box.tips('export', 'cursor');
    importDays(box, [storyIn({ now: 0 }, RIGHT)]);
    assert.equal(countsOf(box.tip()).delivered, 1);
    box.tips('export', 'claude');
    importDays(box, [storyIn({ now: 0 }, RIGHT), story(RIGHT)]);
    assert.equal(countsOf(box.tip()).worked, 2);
    await choresDone(box);
  });

  it('let `health` tell an ignored tip from a wrong one, and say what to do', () => {
    const box = withTip();
    const match = { program: 'make', subcommand: 'test', error: 'relation does not exist' };
    box.putTip({
      id: 'db-first',
      content: 'The tests need the database.',
      steps: ['Run `make db`', 'Run `make test`'],
      match,
    });
    box.given(box.json('list').find(({ shared }) => !shared).id, ...Array(3).fill([WRONG, RIGHT]));
    box.given('db-first', ...Array(3).fill([passes('make db'), fails('make test', 'ERROR: relation does not exist')]), [
      passes('make db'),
    ]);
    assert.match(
      box.tips('health'),
      /Wrong, .*dismiss them:\n {2}db-first .*came up in 3, followed in vain in 3[^]*Ignored, .*guards.*\n.*--timing.*ignored in 3/,
    );
    // A person wrote it, so it is only flagged.
    assert.deepEqual(
      box
        .json('list')
        .filter(({ id }) => id === 'db-first')
        .map(({ status, badge }) => [status, badge]),
      [['active', 'unreliable']],
    );
  });

  it('show a tip that keeps being chosen in vain as badly triggered', () => {
    const box = withTip();
    box.tips('connect', 'claude-code', '--yes');
    const days = Array.from({ length: 8 }, () => {
      const written = startSession({ now: 1000 });
      assert.notEqual(
        agentSession(box, 'claude-code', { session_id: written.id }).prompt('Write about dbmate status'),
        '',
      );
      return written.opening + written.more(passes('npm run docs'));
    });
    importDays(box, days);
    assert.deepEqual(
      box.json('health').diagnosed.map(({ diagnosis }) => diagnosis),
      ['misfiring'],
    );
  });

  it('sink and then retire a learnt tip whose fix fails, keep its file, and respect its restoring', () => {
    const box = withTip();
    const { id } = box.tip();
    const inVain = () => [fails('dbmate status --verbose', `Error: cannot open the log ${'abcdefgh'[inVain.times++]}`)];
    inVain.times = 0;
    box.given(id, inVain());
    assert.equal(box.tip().badge, 'doubtful');
    box.given(id, inVain(), inVain());
    assert.deepEqual(box.json('list'), []);
    assert.match(
      readFileSync(join(box.store, 'local/.archive', `${id}.yaml`), 'utf8'),
      /retired_because: it failed when agents followed it/,
    );
    box.tips('dismiss', id, '--undo');
    box.given(id, inVain());
    assert.equal(box.tip().id, id);
  });

  it('go to a model only where rules cannot tell, once, and are marked as its word', async () => {
    const provider = await startProvider(({ text }) =>
      chatReply(
        text.includes('was given these tips')
          ? { tips: [{ tip: 1, came_up: true, followed: true, mistake_recurred: false }] }
          : { ...NO_ANALYSIS, tips: [] },
      ),
    );
    const box = withTip();
    box.putTip({ id: 'small', content: 'Keep each commit small.' });
    box.given('small', [passes('git commit -m one')]);
    box.given(box.json('list').find(({ id }) => id !== 'small').id, [RIGHT]);
    for (let run = 0; run < 2; run++)
      await box.start(['import', 'transcripts'], { env: { ...box.env, ...provider.env } }).done;
    provider.close();
    assert.equal(provider.requests.filter(({ text }) => text.includes('was given these tips')).length, 1);
    assert.match(box.tips('show', 'small'), /followed with success in 1, 1 of these judged by a model/);
  });

  it('are judged in the next run for a tip that came after the calls that the model has room for', async () => {
    const verdict = { tips: [{ tip: 1, came_up: true, followed: true, mistake_recurred: false }] };
    const provider = await startProvider(({ text }) =>
      chatReply(text.includes('was given these tips') ? verdict : { ...NO_ANALYSIS, tips: [] }),
    );
    const box = withTip();
    box.putTip({ id: 'small', content: 'Keep each commit small.' });
    box.putTip({ id: 'late', content: 'Say why in each commit.' });
    const late = passes(
      'tips inject commit',
      box.tips('inject', 'say why in each commit').replace(/^.*small.*$/gm, ''),
    );
    box.given('small', [...Array(30).fill(passes('ls')), late, passes('git commit -m one')]);
    for (let run = 0; run < 2; run++)
      await box.start(['import', 'transcripts'], { env: { ...box.env, ...provider.env } }).done;
    provider.close();
    assert.match(box.tips('show', 'late'), /1 of these judged by a model/);
  });
});

describe('experiments', () => {
  it('are off until asked for, and are offered on connecting', () => {
    const box = withTip();
    assert.match(box.tips('connect', 'claude-code', '--yes'), /tips experiment on/);
    agentSession(box).prompt('dbmate status');
    assert.deepEqual(readAssignments(box.project().state), []);
    assert.match(box.tips('experiment'), /off. No session has been randomised, so there is not enough data yet/);
  });

  it('fix and log an arm for each session and tip, spare critical tips, and measure the effect', async function () {
    this.timeout(180_000);
    const box = withTip();
    box.putTip({ id: 'vital', priority: 'critical', content: 'Ask before you touch dbmate status tables.' });
    box.tips('connect', 'claude-code', '--yes');
    box.tips('experiment', 'on');
    const { state } = box.project();
    const arms = new Map();
    const days = [];
    while ([...arms.values()].filter((arm) => arm === 'none').length < 12 || arms.size < 90) {
      const written = startSession({ now: 5000 });
      const session = agentSession(box, 'claude-code', { session_id: written.id });
      const text = session.prompt('Check dbmate status');
      assert.match(text, /vital/);
      const early = text.includes('--timing');
      const arm = early
        ? 'early'
        : session.fails('dbmate status --timing', 'Error: unknown flag: --timing')
          ? 'reactive'
          : 'none';
      arms.set(written.id, arm);
      days.push(
        written.opening +
          written.more(...(early ? [RIGHT] : arm === 'reactive' ? [WRONG, RIGHT] : [WRONG, WRONG, RIGHT])),
      );
    }
    const logged = readAssignments(state);
    assert.deepEqual(
      logged.map(({ session, arm }) => [session, arm]),
      [...arms],
    );
    assert.ok(logged.every(({ chances }) => chances.none <= 0.2));
    assert.match(box.tips('inject', 'dbmate status'), /--timing/);

    importDays(box, days);
    const [early, reactive] = box.json('experiment').contrasts;
    assert.deepEqual(
      [early.recurred.estimate, early.recurred.verdict, reactive.recurred.verdict],
      [-1, 'benefit', 'unclear'],
    );
    assert.ok(reactive.lostCalls.estimate < 0 && early.lostTokens.high < 0);
    const tip = box.json('list').find(({ id }) => id !== 'vital');
    assert.equal(tip.badge, 'proven');
    assert.match(box.tips('show', tip.id), /Randomised: the chance of the mistake changed by -100 points/);
    assert.match(box.tips('report', '-'), /Verdict: fewer mistakes/);
    await choresDone(box);
  });
});

describe('confidence', () => {
  it('grows with sessions and with approval, shrinks with age, and orders ties and reviews', () => {
    const box = withTip();
    const once = box.tip().confidence;
    box.put('transcripts/second.jsonl', story(...wrongFlag()));
    box.tips('scan');
    const twice = box.tip().confidence;
    box.tips('approve', box.tip().id);
    assert.ok(once < twice && twice < box.tip().confidence);

    const fresh = sandbox();
    const today = new Date().toISOString();
    const tips = [
      ['a-old', '2020-01-01', 'Learnt by a model'],
      ['b-model', today, 'Learnt by a model'],
      ['c-person', today, 'Written by hand'],
    ];
    for (const [id, created, description] of tips) {
      fresh.putTip({ id, created, content: `Vacuum the sqlite file ${id[0]}.`, source: { description } });
      fresh.putTip({ id: `${id}-held`, created, status: 'held', content: `Held ${id}`, source: { description } });
    }
    assert.deepEqual(
      fresh.json('query', 'vacuum sqlite').results.map(({ id }) => id),
      ['c-person', 'b-model', 'a-old'],
    );
    assert.deepEqual(
      fresh.json('health').held.map(({ id }) => id[0]),
      ['c', 'b', 'a'],
    );
  });
});

describe('tips validate', () => {
  const resultsOf = (box) => JSON.parse(box.try(['validate', '--json']).stdout)[0].checks.map(({ result }) => result);
  const edit = (path, from, to) => writeFileSync(path, readFileSync(path, 'utf8').replaceAll(from, to));

  it('passes a sound tip, and tells evidence that changed from evidence that is gone', () => {
    const box = withTip();
    assert.deepEqual(resultsOf(box), ['pass', 'pass', 'pass']);
    edit(box.source, 'unknown flag', 'no such flag');
    assert.deepEqual([resultsOf(box)[0], box.try(['validate']).status], ['fail', 1]);
    rmSync(box.source);
    assert.deepEqual(resultsOf(box), ['unknown', 'pass', 'pass']);
  });

  it('fails a trigger that misses the failure or hits the fix, and a fix that did not work, and runs nothing', () => {
    const box = withTip(() => story(WRONG, fails('dbmate repair', 'Error: unknown command'), RIGHT));
    const path = box.tip()._filePath;
    edit(path, '    - --timing', '    - --other');
    assert.equal(resultsOf(box)[1], 'fail');
    edit(path, '  flags:\n    - --other', '  args: [status]');
    assert.match(box.try(['validate']).stdout, /fail +trigger: it fires on the fix too/);
    edit(path, 'dbmate status --verbose', 'dbmate repair && touch ran');
    assert.deepEqual([resultsOf(box)[2], existsSync(join(box.root, 'ran'))], ['fail', false]);
  });

  it('asks a model, where there is one, whether the tip would have prevented its failure', async () => {
    const provider = await startProvider(() => chatReply({ prevented: false, reason: 'The flag was needed.' }));
    const box = withTip();
    const { stdout } = await box.start(['validate'], { env: { ...box.env, ...provider.env } }).done;
    provider.close();
    assert.match(stdout, /fail +prevention: .* says: The flag was needed/);
  });
});

describe('tips report', () => {
  it('writes one file outside the checkout, and says so where there is nothing to show', () => {
    const box = sandbox();
    assert.match(readFileSync(box.tips('report').trim(), 'utf8'), /No session of this project has been read/);
    importDays(box, [story(...wrongFlag()), story(...wrongFlag()), story(fails('helm list', 'Error: no cluster'))]);
    assert.match(
      readFileSync(box.tips('report', put(box.home, 'r.html', '')).trim(), 'utf8'),
      /agents made 3 mistakes. <strong>1 of them \(33%\)/,
    );
  });

  it('does not count all the forms of a mistake as the one error that it shows', () => {
    const box = sandbox();
    const unquoted = (glob) =>
      story(fails(`ls ${glob}`, `(eval):1: no matches found: ${glob}`), passes(`ls '${glob}'`));
    importDays(box, ['app/[id]', 'app/[id]', 'app/[slug]'].map(unquoted));
    assert.match(box.tips('report', '-'), /made 3 times in 3 sessions: .*app\/\[id\] \(and 1 like it\)/);
  });
});
