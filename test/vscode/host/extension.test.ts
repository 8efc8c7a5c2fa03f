import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { put } from '../../support/folders';
import { eventually } from '../../support/project';
import { fails, passes, startSession, story, wrongFlag } from '../../support/story';

const root = vscode.workspace.workspaceFolders[0].uri.fsPath;
const run = (name, ...args) => vscode.commands.executeCommand(`trajectoryTips.${name}`, ...args);

function tipsIn(folder) {
  const path = join(root, folder);
  const names = existsSync(path) ? readdirSync(path).filter((name) => name.endsWith('.yaml')) : [];
  return names.map((name) => readFileSync(join(path, name), 'utf8')).join('\n');
}

const diagnosticsOf = (path) => vscode.languages.getDiagnostics(vscode.Uri.file(path));

describe('in the extension host', () => {
  let extension;
  before(async () => {
    extension = vscode.extensions.getExtension('trajectory-tips.vscode-trajectory-tips');
    await extension.activate();
  });
  afterEach(() => vscode.commands.executeCommand('workbench.action.closeAllEditors'));

  it('registers every command that the manifest lists', async () => {
    const registered = await vscode.commands.getCommands(true);
    const { commands } = extension.packageJSON.contributes;
    assert.deepEqual(
      commands.map(({ command }) => command).filter((name) => !registered.includes(name)),
      [],
    );
  });

  it('learns in the background from nested folders that were made at once, and from later appends', async () => {
    const session = startSession();
    const path = put(
      root,
      'packages/api/agent-logs/2027/run.jsonl',
      session.opening + session.more(...wrongFlag('helm lint', '--fast')),
    );
    await eventually(() => tipsIn('.tips/local').includes('helm lint --fast'));
    appendFileSync(path, session.more(...wrongFlag('helm test', '--quick')));
    await eventually(() => tipsIn('.tips/local').includes('helm test --quick'));
    assert.equal(tipsIn('.tips'), '');
  });

  it('follows a change to the globs', async () => {
    put(root, 'runs/one.jsonl', story(...wrongFlag('flyway info', '--brief')));
    await vscode.workspace.getConfiguration('trajectoryTips').update('transcriptGlobs', ['runs/*.jsonl'], true);
    await eventually(() => tipsIn('.tips/local').includes('flyway info --brief'));
  });

  it('extracts from several files and a folder, past a binary one', async () => {
    const paths = [
      put(root, 'a.jsonl', story(...wrongFlag('alpha up', '--x1'))),
      put(root, 'b.log', Buffer.from([0, 1, 2])),
      join(root, 'more'),
    ];
    put(root, 'more/c.jsonl', story(...wrongFlag('gamma up', '--x3')));
    const uris = paths.map((path) => vscode.Uri.file(path));
    await run('extract', uris[0], uris);
    assert.match(tipsIn('.tips'), /alpha up --x1/);
    assert.match(tipsIn('.tips'), /gamma up --x3/);
  });

  it('extracts from the selection alone', async () => {
    const path = put(
      root,
      'notes.md',
      'Lesson: always run `make proto` after editing a schema.\n\nLesson: never call `make nuke` on a shared host.\n',
    );
    await vscode.window.showTextDocument(vscode.Uri.file(path), { selection: new vscode.Range(2, 0, 3, 0) });
    await run('extractSelection');
    assert.match(tipsIn('.tips'), /make nuke/);
    assert.doesNotMatch(tipsIn('.tips'), /make proto/);
  });

  it('extracts from a tab that was never saved', async () => {
    const content = '$ python manage.py check\nbash: python: command not found\n$ python3 manage.py check\nok\n';
    await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content }));
    await run('extract');
    await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
    assert.match(tipsIn('.tips'), /python3 manage\.py check/);
  });

  it("serves the editor's chat, as a tool and as an MCP server", async () => {
    const ask = async (name) => {
      const { content } = await vscode.lm.invokeTool(name, {
        input: { task: 'run alpha up' },
        toolInvocationToken: undefined,
      });
      return content.map(({ value }) => value).join('');
    };
    assert.match(await ask('trajectoryTips_find'), /alpha up --x1/);
    await vscode.commands.executeCommand('workbench.mcp.startServer', '*', { waitForLiveTools: true });
    const { name } = await eventually(() => vscode.lm.tools.find((tool) => /^mcp_.*find_tips$/.test(tool.name)));
    assert.match(await ask(name), /alpha up --x1/);
  });

  it('marks a broken tip file on its line, until it is gone', async () => {
    const path = put(root, '.tips/broken.yaml', 'id: broken\ncontent: Fine\nstatus: actve\n');
    const [diagnostic] = await eventually(() => diagnosticsOf(path).length && diagnosticsOf(path));
    assert.equal(diagnostic.range.start.line, 2);
    assert.match(diagnostic.message, /"status" must be .* found "actve"/);
    rmSync(path);
    await eventually(() => !diagnosticsOf(path).length);
  });

  it('marks the instruction that causes a repeated failure', async () => {
    const path = put(root, 'AGENTS.md', '# Rules\n\nAlways prefix commands with `wrap`.\n');
    const mistake = () => story(fails('wrap deno test', "error: unrecognized subcommand 'deno'"), passes('deno test'));
    const uris = ['w1.jsonl', 'w2.jsonl'].map((name) => vscode.Uri.file(put(root, name, mistake())));
    await run('extract', uris[0], uris);
    const [diagnostic] = await eventually(() => diagnosticsOf(path).length && diagnosticsOf(path));
    assert.equal(diagnostic.range.start.line, 2);
    assert.match(diagnostic.message, /failed 2 times in 2 sessions/);
  });
});
