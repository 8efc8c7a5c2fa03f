import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { CLIENTS } from '../../../src/agents/clients';
import { emptyKeys, withEntries, withoutEntries } from '../../../src/agents/connect/hookEntries';
import {
  followUpdate,
  hookCommand,
  launchedHook,
  launcherText,
  writeLauncher,
} from '../../../src/agents/connect/launcher';
import { put, tempFolder } from '../../support/folders';
import { sandbox } from '../../support/project';

const LOCAL = '.claude/settings.local.json';
const read = (...parts) => readFileSync(join(...parts), 'utf8');

describe('tips connect', () => {
  it('shows the change, and makes none until it is agreed to', () => {
    const box = sandbox();
    box.put(LOCAL, '{ "env": { "API_TOKEN": "hunter2hunter2" } }');
    const { status, stdout, stderr } = box.try(['connect', 'claude-code']);
    assert.deepEqual(
      [status, /--yes/.test(stderr), /^\+ +"SessionStart"/m.test(stdout), /hunter2/.test(stdout)],
      [1, true, true, false],
    );
    assert.doesNotMatch(
      box.tips('connect', 'claude-code', '--dry-run', '--yes') + read(box.root, LOCAL),
      /is connected/,
    );
    assert.doesNotMatch(read(box.root, LOCAL), /hooks/);
    assert.match(box.try(['connect', 'clod']).stderr, /must be claude-code, codex, gemini, copilot or cursor/);
  });

  for (const { name, file } of CLIENTS) {
    it(`${name}: leaves git clean, can be run twice, and is undone without a trace`, () => {
      const box = sandbox();
      const exclude = read(box.root, '.git/info/exclude');
      box.tips('connect', name, '--yes');
      const text = read(box.root, file);
      assert.doesNotMatch(text, /PreToolUse|BeforeTool|preToolUse|dist/);
      assert.match(box.tips('connect', name), /already has the hooks/);
      assert.deepEqual([read(box.root, file), box.git('status', '--porcelain')], [text, '']);
      box.tips('disconnect', name);
      assert.deepEqual([readdirSync(box.root), read(box.root, '.git/info/exclude')], [['.git'], exclude]);
    });
  }

  it("writes each timeout in the agent's own unit, and names its approval step", () => {
    const box = sandbox();
    assert.match(box.tips('connect', 'codex', '--yes'), /\/hooks/);
    box.tips('connect', 'gemini', '--yes');
    const timeout = (file, event) => JSON.parse(read(box.root, file)).hooks[event][0].hooks[0].timeout;
    assert.deepEqual(
      [
        timeout('.codex/hooks.json', 'Stop'),
        timeout('.codex/hooks.json', 'SessionEnd'),
        timeout('.gemini/settings.json', 'AfterTool'),
      ],
      [10, 3, 10_000],
    );
    assert.ok(!existsSync(join(box.home, '.codex')));
  });

  it("keeps the user's comments and hooks, and edits made while connected", () => {
    const box = sandbox();
    const own =
      '\ufeff{\r\n\t// mine\r\n\t"hooks": {\r\n\t\t"Stop": [{ "hooks": [{ "command": "say done" }] }] // loud\r\n\t},\r\n}\r\n';
    box.put(LOCAL, own);
    box.tips('connect', 'claude-code', '--yes');
    assert.equal(parse(read(box.root, LOCAL).slice(1)).hooks.Stop[0].hooks[0].command, 'say done');
    box.put(LOCAL, read(box.root, LOCAL).replace('// mine', '// still mine'));
    box.tips('disconnect', 'claude-code');
    assert.equal(read(box.root, LOCAL), own.replace('// mine', '// still mine'));
  });

  it('leaves alone a file that does not parse, has another shape, or lies outside the project', () => {
    for (const [text, cause] of [
      ['{\n "a": 1\n "b": 2 }', /line 3 is not valid JSON \(comma expected\)/],
      ['{ "hooks": [] }', /"hooks" is not an object/],
      [Buffer.from('\ufeff{}', 'utf16le'), /not UTF-8/],
    ]) {
      const box = sandbox();
      box.put(LOCAL, text);
      assert.match(box.try(['connect', 'claude-code', '--yes']).stderr, cause);
      assert.deepEqual(readFileSync(join(box.root, LOCAL)), Buffer.from(text));
    }
    const [box, outside] = [sandbox(), tempFolder()];
    symlinkSync(outside, join(box.root, '.claude'));
    assert.match(box.try(['connect', 'claude-code', '--yes']).stderr, /leaves the project/);
    assert.deepEqual(readdirSync(outside), []);
  });

  it("uses the user's own file where git tracks the project's, until the last project is disconnected", () => {
    const home = tempFolder();
    const boxes = [sandbox({ home }), sandbox({ home })];
    const own = put(home, '.gemini/settings.json', '{ "theme": "dark" }\n');
    for (const box of boxes) {
      box.put('.gemini/settings.json', '{}');
      box.git('add', '.');
      box.git('commit', '-qm', 'Settings');
      box.tips('connect', 'gemini', '--yes');
      assert.equal(box.git('status', '--porcelain'), '');
    }
    boxes[0].tips('disconnect', 'gemini');
    assert.match(read(own), /AfterTool/);
    boxes[1].tips('disconnect', 'gemini');
    assert.equal(read(own), '{ "theme": "dark" }\n');
  });

  it('gives back the same bytes, whatever the layout of the settings', () => {
    const wanted = {
      Stop: { hooks: [{ command: 'trajectory-tips-hook a' }] },
      Start: { command: 'trajectory-tips-hook b' },
    };
    const list = fc.array(fc.constant({ hooks: [{ command: 'own' }] }), { maxLength: 2 });
    const hooks = fc.record({ Stop: list, Other: list }, { requiredKeys: [] });
    const settings = fc.record({ a: fc.constant([1]), hooks, z: fc.constant('//') }, { requiredKeys: [] });
    const remark = fc.constantFrom('', ' // a, remark', ' /* ] */');
    fc.assert(
      fc.property(settings, fc.constantFrom(0, 2, '\t'), remark, (value, indent, comment) => {
        const text = JSON.stringify(value, null, indent).replaceAll('\n', `${comment}\n`);
        const connected = withEntries(text, wanted);
        const errors = [];
        assert.deepEqual(
          JSON.stringify(parse(connected, errors).hooks.Stop),
          JSON.stringify([...(value.hooks?.Stop ?? []), wanted.Stop]),
        );
        assert.deepEqual([errors, withEntries(connected, wanted)], [[], connected]);
        assert.equal(withoutEntries(connected, emptyKeys(text)), text);
      }),
      { seed: 6, numRuns: 300 },
    );
  });

  it('follows an update of the extension, and leaves a launcher that runs another install', () => {
    const place = { home: tempFolder(), machine: { platform: 'linux' } };
    const extensions = join(tempFolder(), "it's here");
    const install = (folder) => ({ node: process.execPath, bundles: join(put(folder, 'dist/hook.js', ''), '..') });
    const [old, updated, cli] = [
      join(extensions, 'tips-1'),
      join(extensions, 'tips-2'),
      join(tempFolder(), 'tips'),
    ].map(install);
    writeLauncher(place, old);
    followUpdate(place, updated);
    assert.equal(launchedHook(place), join(updated.bundles, 'hook.js'));
    writeLauncher(place, cli);
    followUpdate(place, updated);
    assert.equal(launchedHook(place), join(cli.bundles, 'hook.js'));
  });

  it('quotes Windows paths, and refuses one that no quoting would keep', () => {
    const place = { home: 'C:\\Users\\Zoë Ray\\tips', machine: { platform: 'win32' } };
    const path = '"C:\\Users\\Zoë Ray\\tips\\bin\\trajectory-tips-hook.cmd"';
    assert.equal(hookCommand(place, 'codex', 'Stop'), `cmd /d /c if exist ${path} call ${path} codex Stop`);
    const script = launcherText(place, { node: 'C:\\Program Files (x86)\\Code.exe', bundles: 'C:\\Zoë\\100%\\dist' });
    assert.match(script, /chcp 65001[^]*set "hook=C:\\Zoë\\100%%\\dist\\hook.js"[^]*\r\nexit \/b 0\r\n$/);
    assert.throws(() => hookCommand({ ...place, home: 'C:\\a$b' }, 'codex', 'Stop'), /Set TIPS_HOME/);
  });
});
