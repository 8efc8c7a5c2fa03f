import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { agentFolders, findTranscripts } from '../../../../src/core/transcripts/discovery';
import { jsonLines, put, tempFolder } from '../../../support/folders';

const slug = (path) => path.replace(/[^A-Za-z\d]/g, '-');
const ranIn = (cwd, more = {}) => jsonLines([{ type: 'summary' }, { cwd, ...more }]);

/** A home folder with the repository `my-app`, a worktree of it, and the other project `my-app-web`. */
function setUp(platform = 'linux') {
  const home = tempFolder();
  const [app, worktree, other] = ['my-app', 'café tree', 'my-app-web'].map((name) => join(home, name));
  for (const folder of [app, worktree, other]) mkdirSync(folder);
  const roots = [app, worktree];
  const repository = { roots, owns: (folder) => roots.some((root) => (folder + sep).startsWith(root + sep)) };
  const machine = { home, platform, env: {} };
  const cache = {};
  return {
    ...{ home, app, worktree, other, cache, env: machine.env },
    write: (path, content = '{}\n') => put(home, path, content),
    find: () => findTranscripts(repository, machine, cache),
    watched: () => agentFolders(repository, machine),
  };
}

const paths = (found) => found.map(({ path }) => path).sort();
const editorTask = (extension) => (write, base, cwd, id) => {
  write(`${base}/Code/User/globalStorage/${extension}/tasks/${id}/ui_messages.json`);
  const content = `<environment_details>\n# Current Working Directory (${cwd}) Files`;
  return write(
    `${base}/Code/User/globalStorage/${extension}/tasks/${id}/api_conversation_history.json`,
    JSON.stringify([{ content }]),
  );
};
function copilotChat(write, base, cwd, id) {
  const storage = `${base}/Code - Insiders/User/workspaceStorage/${id}`;
  write(`${storage}/workspace.json`, JSON.stringify({ folder: pathToFileURL(cwd) }));
  write(`${storage}/chatSessions/${id}.json`);
  return write(`${storage}/chatSessions/${id}.jsonl`);
}

/** The agent, its usual folder, the variable that moves it, and how to save a session there. */
const AGENTS = [
  [
    'Claude Code',
    '.claude',
    'CLAUDE_CONFIG_DIR',
    (write, base, cwd, id) => write(`${base}/projects/${slug(cwd)}/${id}.jsonl`, ranIn(cwd)),
  ],
  [
    'Codex',
    '.codex',
    'CODEX_HOME',
    (write, base, cwd, id) => write(`${base}/sessions/2026/03/01/rollout-${id}.jsonl`, ranIn(cwd)),
  ],
  [
    'Copilot CLI',
    '.copilot',
    'COPILOT_HOME',
    (write, base, cwd, id) => write(`${base}/session-state/${id}/events.jsonl`, ranIn(cwd)),
  ],
  ['Copilot Chat', '.config', 'XDG_CONFIG_HOME', copilotChat],
  ['Copilot Chat', 'AppData/Roaming', 'APPDATA', copilotChat, 'win32'],
  ['Copilot Chat', 'Library/Application Support', 'VSCODE_APPDATA', copilotChat, 'darwin'],
  ['Cline', '.config', 'XDG_CONFIG_HOME', editorTask('saoudrizwan.claude-dev')],
  ['Roo Code', 'AppData/Roaming', 'APPDATA', editorTask('rooveterinaryinc.roo-cline'), 'win32'],
  [
    'Cline',
    '.cline',
    'CLINE_DIR',
    (write, base, cwd, id) => {
      write(`${base}/data/sessions/${id}/${id}.json`, JSON.stringify({ cwd }, null, 2));
      return write(`${base}/data/sessions/${id}/${id}.messages.json`);
    },
  ],
  [
    'Gemini CLI',
    '.',
    'GEMINI_CLI_HOME',
    (write, base, cwd, id) => {
      write(`${base}/.gemini/tmp/${id}/.project_root`, cwd);
      return write(`${base}/.gemini/tmp/${id}/chats/session-${id}.jsonl`);
    },
  ],
  [
    'pi',
    '.pi/agent',
    'PI_CODING_AGENT_DIR',
    (write, base, cwd, id) => write(`${base}/sessions/-${cwd.replace(/[/\\:]/g, '-')}--/${id}.jsonl`, ranIn(cwd)),
  ],
  [
    'gptme',
    '.local/share',
    'XDG_DATA_HOME',
    (write, base, cwd, id) => {
      write(`${base}/gptme/logs/${id}/config.toml`, `[chat]\nworkspace = ${JSON.stringify(cwd)}\n`);
      return write(`${base}/gptme/logs/${id}/conversation.jsonl`);
    },
  ],
];

describe('finding transcripts', () => {
  for (const [agent, usual, variable, save, platform = 'linux'] of AGENTS) {
    for (const moved of [false, true]) {
      it(`finds only this repository's ${agent} sessions in ${moved ? variable : usual} on ${platform}`, async () => {
        const { home, app, worktree, other, env, write, find, watched, cache } = setUp(platform);
        if (moved) env[variable] = join(home, 'moved');
        const [foreign, ...own] = [other, app, join(app, 'src'), worktree].map((cwd, i) =>
          save(write, moved ? 'moved' : usual, cwd, `s${i}`),
        );
        const found = await find();
        assert.deepEqual(paths(found), own.toSorted());
        assert.ok(found.every((each) => each.agent === agent && !each.subagent && each.path !== foreign));
        assert.equal(cache[own[0]], app);
        const folders = await watched();
        assert.ok(own.every((path) => folders.some((folder) => path.startsWith(folder + sep))));
      });
    }
  }

  it("watches neither a neighbour's folder nor a whole checkout", async () => {
    const { home, app, other, write, watched } = setUp();
    for (const cwd of [app, other]) write(`.claude/projects/${slug(cwd)}/a.jsonl`, ranIn(cwd));
    write('my-app/.aider.chat.history.md');
    assert.deepEqual(await watched(), [join(home, '.claude', 'projects', slug(app))]);
  });

  it('marks subagents, also from the cache', async () => {
    const { app, write, find } = setUp();
    write(`.claude/projects/${slug(app)}/a/subagents/agent-1.jsonl`, ranIn(app));
    write('.codex/archived_sessions/rollout-1.jsonl', jsonLines([{ payload: { cwd: app, source: { subagent: {} } } }]));
    for (const found of [await find(), await find()])
      assert.deepEqual(
        found.map((each) => each.subagent),
        [true, true],
      );
  });

  it('opens a transcript once, and forgets it when it is deleted', async () => {
    const { app, other, write, find, cache } = setUp();
    const path = write('.codex/sessions/rollout-1.jsonl', ranIn(app));
    await find();
    write('.codex/sessions/rollout-1.jsonl', ranIn(other));
    assert.deepEqual(paths(await find()), [path]);
    rmSync(path);
    assert.deepEqual([await find(), cache], [[], {}]);
  });

  it('looks again at a file that named no folder, once its size changes', async () => {
    const { app, write, find } = setUp();
    write('.codex/sessions/rollout-1.jsonl', ' '.repeat(Buffer.byteLength(ranIn(app))));
    await find();
    write('.codex/sessions/rollout-1.jsonl', ranIn(app));
    assert.deepEqual(await find(), []);
    const path = write('.codex/sessions/rollout-1.jsonl', jsonLines([{ image: 'x'.repeat(300_000) }]) + ranIn(app));
    assert.deepEqual(paths(await find()), [path]);
  });

  it('takes a Cursor slug only if no other project could have it', async () => {
    const { app, other, write, find } = setUp();
    const [own] = [app, other].map((cwd) => {
      write(`.cursor/projects/${slug(cwd).slice(1)}/agent-transcripts/a.txt`);
      return write(`.cursor/projects/${slug(cwd).slice(1)}/agent-transcripts/a/a.jsonl`);
    });
    assert.deepEqual(paths(await find()), [own]);
    write('my/app/README.md');
    assert.deepEqual(await find(), []);
  });

  it("takes Cursor's sessions in a subfolder, if it exists and no other project has its slug", async () => {
    const { app, write, find } = setUp();
    const [api] = ['api', 'web', 'gone'].map((name) =>
      write(`.cursor/projects/${slug(join(app, name)).slice(1)}/agent-transcripts/${name}/${name}.jsonl`),
    );
    for (const name of ['api', 'web']) mkdirSync(join(app, name));
    assert.deepEqual(paths(await find()), [api]);
  });

  it("uses Gemini CLI's index, and its older hashed folders", async () => {
    const { app, write, find } = setUp();
    write('.gemini/projects.json', JSON.stringify({ projects: { [app]: 'named' } }));
    const hashed = createHash('sha256').update(app).digest('hex');
    write(`.gemini/tmp/${hashed}/chats/session-2.json`);
    const own = [write(`.gemini/tmp/${hashed}/chats/session-1.json`), write('.gemini/tmp/named/chats/session-2.jsonl')];
    assert.deepEqual(paths(await find()), own.sort());
  });

  it('takes a multi-root window only if all its folders are ours', async () => {
    const { write, find } = setUp();
    const [own] = ['café tree', 'my-app-web'].map((second, i) => {
      const file = write(
        `${i}.code-workspace`,
        `// Mine\n${JSON.stringify({ folders: [{ path: 'my-app' }, { path: second }] })}`,
      );
      write(
        `.config/Code/User/workspaceStorage/${i}/workspace.json`,
        JSON.stringify({ workspace: pathToFileURL(file) }),
      );
      return write(`.config/Code/User/workspaceStorage/${i}/chatSessions/${i}.json`);
    });
    assert.deepEqual(paths(await find()), [own]);
  });

  it("finds a remote host's event logs, gptme's link, and the files in each checkout", async () => {
    const { home, app, worktree, write, find } = setUp();
    const own = [
      write('.vscode-server/data/User/workspaceStorage/1/GitHub.copilot-chat/transcripts/a.jsonl', ranIn(app)),
      write('.local/share/gptme/logs/a/conversation.jsonl'),
      write('my-app/.aider.chat.history.md'),
      write(`${relative(home, worktree)}/.aider.chat.history.md`),
      write('my-app/.specstory/history/a.md'),
    ];
    symlinkSync(app, join(home, '.local/share/gptme/logs/a/workspace'), 'junction');
    assert.deepEqual(paths(await find()), own.sort());
  });
});
