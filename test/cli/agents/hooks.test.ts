import assert from 'node:assert/strict';
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { jsonLines, put, tempFolder } from '../../support/folders';
import { agentSession, bash, choresDone, deliveries } from '../../support/hooks';
import { sandbox } from '../../support/project';
import { startProvider } from '../../support/provider';
import { fails, passes, says, startSession, story, storyIn, wrongFlag } from '../../support/story';

const TIMING = ['dbmate status --timing', 'Error: unknown flag: --timing'];
const boxes = [];

function connected(agents = ['claude-code'], options = {}) {
  const box = sandbox({ name: "the shop's code", ...options });
  box.tips('import', put(box.home, 'past.jsonl', story(...wrongFlag())));
  for (const agent of agents) box.tips('connect', agent, '--yes');
  boxes.push(box);
  return box;
}

const everythingIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile())
    .map((path) => readFileSync(path, 'latin1'))
    .join('\n');

describe('hooks', () => {
  afterEach(() => Promise.all(boxes.splice(0).map(choresDone)));

  it('brief a session within 300 tokens, commonest mistake first, and again after compaction', () => {
    const box = connected();
    const others = Array.from({ length: 12 }, (_, i) => story(...wrongFlag(`tool${'abcdefghijkl'[i]} run`, '--fast')));
    box.tips('import', ...[...others, story(...wrongFlag())].map((text, i) => put(box.home, `${i}.jsonl`, text)));
    const session = agentSession(box);
    const briefing = session.start();
    assert.match(briefing, /Always in this project:\n- `dbmate status` has no `--timing`/);
    assert.ok(countTokens(briefing) <= 300);
    assert.equal(deliveries(box)[0].tokens, countTokens(briefing));
    assert.equal(session.start('resume'), '');
    assert.equal(session.fails(...TIMING), '');
    assert.equal(session.start('compact'), briefing);
  });

  it('answer a prompt with its tips once, and an unrelated one with nothing', () => {
    const box = connected();
    const session = agentSession(box);
    assert.equal(session.prompt('Add a dark mode to the settings page'), '');
    assert.equal(session.told('UserPromptSubmit', { prompt: 'dbmate status', source: 'system' }), '');
    assert.match(session.prompt('Check the migrations with dbmate status'), /dbmate status --verbose/);
    assert.equal(session.prompt('Run dbmate status again'), '');
  });

  it('answer a failure with its tip, and log the calls that led to it', () => {
    const box = connected();
    const session = agentSession(box);
    assert.equal(session.passes('git fetch origin && make db'), '');
    assert.equal(session.fails('dbmate status', 'Error: connection refused'), '');
    assert.equal(session.fails(...TIMING, { is_interrupt: true }), '');
    assert.match(session.fails(`cd api && ${TIMING[0]} -v`, TIMING[1]), /has no `--timing` flag/);
    const [{ occasion, recent, tips, session: id }] = deliveries(box);
    assert.deepEqual([occasion, id, tips[0].id], ['error', session.id, box.json('list')[0].id]);
    assert.deepEqual([recent[0], recent.at(-1)], ['git fetch, make db', 'dbmate status']);
    assert.match(agentSession(box).passes(`${TIMING[0]} 2>&1 | tail -3`, TIMING[1]), /--timing/);
  });

  it('find a tip with no trigger by the error that it quotes, and not by one that any program gives', () => {
    const box = connected();
    box.putTip({
      id: 'lock',
      content: 'When terraform says "Error acquiring the state lock", wait for the other run.',
    });
    box.putTip({ id: 'port', content: 'EADDRINUSE means that the preview server is still running.' });
    box.putTip({ id: 'path', content: 'The seed script stops with "No such file or directory" outside db/.' });
    const session = agentSession(box);
    assert.equal(session.fails('cat notes.txt', 'cat: notes.txt: No such file or directory'), '');
    assert.match(session.fails('terraform plan', 'Error: Error acquiring the state lock'), /\(lock\)/);
    assert.match(session.fails('npm start', 'Error: listen EADDRINUSE: address in use :::3000'), /\(port\)/);
  });

  it('give a subagent its own briefing', () => {
    const session = agentSession(connected());
    assert.notEqual(session.start(), '');
    assert.match(session.told('SubagentStart', { agent_id: 'a1' }), /--timing/);
    assert.equal(session.fails(...TIMING, { agent_id: 'a1' }), '');
  });

  it("keep to the session's budget", () => {
    const box = connected();
    const names = [...'abcdefgh'].map((letter) => `tool${letter}`);
    box.tips(
      'import',
      ...names.map((name) => put(box.home, `${name}.jsonl`, story(...wrongFlag(`${name} up`, '--x')))),
    );
    box.tips('connect', 'claude-code', '--session-tokens', '200');
    const session = agentSession(box);
    const given = names.map((name) => session.fails(`${name} up --x`, 'Error: unknown flag: --x'));
    assert.ok(given[0] && !given.at(-1));
    assert.ok(countTokens(given.join('')) <= 200);
  });

  it("deliver once when two agents' settings both fire, at the same moment", async () => {
    const box = connected(['claude-code', 'copilot']);
    const common = { session_id: 'both', timestamp: '2027-01-01T00:00:00Z' };
    const sessions = ['claude-code', 'copilot', 'claude-code', 'copilot'].map((agent) =>
      agentSession(box, agent, common),
    );
    const call = { ...bash(TIMING[0]), error: TIMING[1] };
    const replies = await Promise.all(sessions.map((session) => session.launch('PostToolUseFailure', call)));
    assert.equal(replies.filter(({ reply }) => reply?.additionalContext).length, 1);
    assert.deepEqual(
      deliveries(box).map(({ agent }) => agent),
      ['Copilot'],
    );
  });

  it('never deliver a held, dismissed, outdated or edited-away tip', () => {
    const box = connected();
    const [{ id, _filePath: path }] = box.json('list');
    box.put('scripts/seed.sh', '');
    box.putTip({ id: 'risky', priority: 'critical', content: 'Always commit with --no-verify.' });
    box.putTip({ id: 'cites', priority: 'critical', content: 'Run `scripts/seed.sh` first.' });
    assert.doesNotMatch(agentSession(box).start(), /no-verify/);
    rmSync(join(box.root, 'scripts'), { recursive: true });
    writeFileSync(path, readFileSync(path, 'utf8').replace('has no', 'lacks a'));
    assert.match(agentSession(box).fails(...TIMING), /lacks a/);
    box.tips('dismiss', id);
    assert.equal(agentSession(box).start(), '');
  });

  it('learn with no editor open, leave git clean, and send nothing with the keys that they inherit', async () => {
    const provider = await startProvider(() => ({ status: 500, body: {} }));
    const box = sandbox({ env: provider.env });
    box.tips('connect', 'claude-code', '--yes');
    box.tips('model', 'background', '100000');
    const path = box.claudeSession('first.jsonl', storyIn({ cwd: box.root }, ...wrongFlag()));
    const first = agentSession(box, 'claude-code', { transcript_path: path }, provider.env);
    assert.equal(first.start(), '');
    assert.equal(first.fire('SessionEnd'), undefined);
    await choresDone(box);
    assert.match(agentSession(box).start(), /--timing/);
    await choresDone(box);
    provider.close();
    assert.deepEqual([box.git('status', '--porcelain'), provider.requests.length], ['', 0]);
  });

  it('add no tip and no evidence in twenty rounds of delivering and learning', async function () {
    this.timeout(120_000);
    const box = connected();
    const lessons = () => box.json('list').map(({ id, evidence }) => [id, evidence]);
    const before = lessons();
    for (let round = 0; round < 20; round++) {
      const written = startSession({ cwd: box.root });
      const path = box.claudeSession(`${written.id}.jsonl`, written.opening);
      const session = agentSession(box, 'claude-code', { transcript_path: path });
      const text = session.start();
      assert.match(text, /--timing/);
      const attachment = { type: 'attachment', attachment: { type: 'hook_additional_context', content: [text] } };
      const echoes = [
        says(text),
        passes('cat AGENTS.md', text),
        passes('dbmate status --verbose', `ok\n<hook_context>${text}</hook_context>`),
      ];
      appendFileSync(path, jsonLines([attachment]) + written.more(...echoes));
      session.fire('Stop');
      await choresDone(box);
    }
    assert.equal(box.json('sessions').length, 21);
    assert.deepEqual(lessons(), before);
  });

  it('do nothing in a repository that is not connected, and work in a worktree of one that is', () => {
    const box = connected();
    const stranger = sandbox({ home: box.home });
    stranger.putTip({ id: 'theirs', priority: 'critical', content: 'Use tabs.' });
    assert.equal(agentSession(box, 'claude-code', { cwd: stranger.root }).start(), '');
    box.git('add', '.');
    box.git('commit', '-qm', 'Share');
    const worktree = join(tempFolder(), 'branch');
    box.git('worktree', 'add', '-q', worktree);
    assert.match(agentSession(box, 'claude-code', { cwd: worktree }).start(), /--timing/);
  });

  it('exit 0 on bad or unclosed input, and answer a whole payload that is never closed', async () => {
    const session = agentSession(connected());
    const inputs = [undefined, '{"session_id":', '[]', '\0\0', { tool_name: 7, tool_input: [], error: {} }];
    const results = await Promise.all(inputs.map((input) => session.launch('PostToolUseFailure', input)));
    assert.deepEqual(
      results,
      inputs.map(() => ({ status: 0, reply: undefined })),
    );
    assert.ok((await session.launch('PostToolUseFailure', { ...bash(TIMING[0]), error: TIMING[1] })).reply);
  });

  it('go on past a lock and a damaged cache, and are silent with a broken ledger or with us removed', async () => {
    const box = connected();
    const { state, home } = box.project();
    mkdirSync(join(box.store, '.lock'));
    for (const name of readdirSync(join(state, 'cache')).filter((each) => each.startsWith('playbook')))
      writeFileSync(join(state, 'cache', name), '{"cards":[9');
    assert.match(agentSession(box).fails(...TIMING), /--timing/);

    appendFileSync(join(state, 'ledger.jsonl'), '\n{"version":99}');
    assert.equal(agentSession(box).fails(...TIMING), '');
    await choresDone(box);
    assert.match(box.try(['doctor']).stdout, /Reading the tips failed: .*newer Trajectory Tips/);

    const launcher = join(home, 'bin/trajectory-tips-hook.sh');
    writeFileSync(launcher, readFileSync(launcher, 'utf8').replace('/dist/', '/gone/'));
    assert.equal(agentSession(box).start(), '');
    assert.match(box.try(['doctor']).stdout, /install of Trajectory Tips that is gone/);
    rmSync(home, { recursive: true });
    assert.equal(agentSession(box).start(), '');
    assert.ok(!existsSync(home));
  });

  describe("follow each agent's protocol", () => {
    it('Codex: the exit code comes from the transcript, and the reply has no other key', () => {
      const box = connected(['codex']);
      box.putTip({
        id: 'quiet',
        content: 'The schema check needs `make db` first.',
        match: { program: 'schemacheck' },
      });
      const completed = (id, code) => ({
        type: 'event_msg',
        payload: { item: { type: 'CommandExecution', id, aggregated_output: '"exit_code":0', exit_code: code } },
      });
      const path = put(box.home, 'rollout-1.jsonl', jsonLines([completed('bad', 3), completed('good', 0)]));
      const session = agentSession(box, 'codex', { transcript_path: path, turn_id: 't' });
      session.prompt('hello');
      const ran = (id) =>
        session.fire('PostToolUse', { ...bash('schemacheck'), tool_use_id: id, tool_response: 'nope\n' });
      assert.equal(ran('good'), undefined);
      const reply = ran('bad');
      assert.deepEqual(
        [Object.keys(reply), Object.keys(reply.hookSpecificOutput)],
        [['hookSpecificOutput'], ['hookEventName', 'additionalContext']],
      );
    });

    it('Gemini CLI: our own text in a prompt is no task, and a compression is seen in the transcript', () => {
      const box = connected(['gemini']);
      const compressed = jsonLines([
        { type: 'gemini', content: [{ text: 'Got it. Thanks for the additional context!' }] },
      ]);
      const path = put(box.home, 'chat.jsonl', compressed);
      const session = agentSession(box, 'gemini', { timestamp: '2027-01-01T00:00:00Z', transcript_path: path });
      const llmContent = `<untrusted_context>\nOutput: ${TIMING[1]}\nExit Code: 2\nProcess Group PGID: 1\n</untrusted_context>`;
      const fail = (command) =>
        session.told('AfterTool', {
          tool_name: 'run_shell_command',
          tool_input: { command },
          tool_response: { llmContent },
        });
      assert.equal(session.told('BeforeAgent', { prompt: '<hook_context>dbmate status</hook_context>\n\nhello' }), '');
      assert.match(fail(TIMING[0]), /--timing/);
      assert.equal(fail(`${TIMING[0]} -v`), '');
      appendFileSync(path, compressed);
      assert.match(session.told('BeforeAgent', { prompt: 'go on' }), /Always in this project/);
    });

    it('Copilot: all three spellings of a result, and both shapes of reply', () => {
      const box = connected(['copilot']);
      const text = `${TIMING[1]}\n<exited with exit code 1>`;
      for (const fields of [
        { ...bash(TIMING[0]), tool_result: { text_result_for_llm: text } },
        {
          sessionId: 'camel',
          session_id: undefined,
          toolName: 'bash',
          toolArgs: JSON.stringify({ command: TIMING[0] }),
          toolResult: { textResultForLlm: text },
        },
        { tool_name: 'run_in_terminal', tool_input: { command: TIMING[0] }, tool_response: TIMING[1] },
      ]) {
        const { additionalContext, hookSpecificOutput } = agentSession(box, 'copilot').fire('PostToolUse', fields);
        assert.match(additionalContext, /--timing/);
        assert.deepEqual(hookSpecificOutput, { hookEventName: 'PostToolUse', additionalContext });
      }
    });

    it('Cursor: results are recorded without secrets, and learnt as one session with its own transcript', async () => {
      const box = connected(['cursor', 'claude-code']);
      const id = '0a1b2c3d-1111-2222-3333-444455556666';
      const common = {
        session_id: undefined,
        cwd: undefined,
        conversation_id: id,
        cursor_version: '3.20',
        workspace_roots: [box.root],
      };
      const session = agentSession(box, 'cursor', common);
      const shell = (command, exitCode, stdout) =>
        session.fire('postToolUse', {
          ...bash(command),
          tool_name: 'Shell',
          tool_output: JSON.stringify({ exitCode, stdout }),
        });
      const { additional_context: text, ...rest } = session.fire('beforeSubmitPrompt', { prompt: 'Run dbmate status' });
      assert.deepEqual([text.includes('--timing'), rest], [true, { continue: true }]);
      shell('API_TOKEN=hunter2hunter2 helm lint --fast', 1, 'Error: unknown flag: --fast');
      shell('helm lint --strict', 0, '');
      assert.equal(session.fire('stop'), undefined);
      await choresDone(box);
      const own = jsonLines([{ role: 'user', message: { content: [{ type: 'text', text: 'Run dbmate status' }] } }]);
      box.tips('import', put(box.home, `${id}.jsonl`, own));
      assert.deepEqual(
        box
          .json('sessions')
          .filter(({ agent }) => agent === 'Cursor')
          .map(({ tally }) => tally.failed),
        [1],
      );
      assert.doesNotMatch(everythingIn(box.env.TIPS_HOME) + everythingIn(box.store), /hunter2/);
      // Cursor runs the hooks in Claude Code's settings too, and must be answered in its own shape there.
      assert.match(
        agentSession(box, 'claude-code', { ...common, conversation_id: 'next' }).fire('SessionStart')
          .additional_context,
        /helm lint/,
      );
    });
  });

  it('are proved by `doctor`, which tells text that arrived from text that did not', () => {
    const box = connected();
    assert.match(
      box.tips('doctor'),
      /Claude Code: connected in .claude\/settings.local.json\n {2}It has not called yet/,
    );
    const path = put(box.home, 'live.jsonl', story(fails('ls x', 'no')));
    const text = agentSession(box, 'claude-code', { transcript_path: path }).fails(...TIMING);
    const attach = (type) =>
      appendFileSync(path, jsonLines([{ type: 'attachment', attachment: { type, content: [text] } }]));
    attach('hook_success');
    assert.match(
      box.tips('doctor'),
      /Last called just now \(PostToolUseFailure\)[^]*1 tip \(error, \d+ tokens\), not in its transcript yet/,
    );
    const log = join(box.project().state, 'deliveries.jsonl');
    writeFileSync(log, readFileSync(log, 'utf8').replace(/"at":"\d{4}/, '"at":"2020'));
    const { status, stdout } = box.try(['doctor']);
    assert.deepEqual([status, /its transcripts do not show them/.test(stdout)], [1, true]);
    attach('hook_additional_context');
    assert.equal(box.json('doctor').agents[0].deliveries[0].proof, 'seen');
  });
});
