// The `tips` command that the editor installs.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { followScriptUpdate, installScript, removeScript, scriptText } from '../../src/vscode/terminal/script';
import { put, ROOT, tempFolder } from '../support/folders';
import { sandbox } from '../support/project';

const runtime = { node: process.execPath, bundles: join(ROOT, 'dist') };

function user(platform = 'linux') {
  const home = join(tempFolder(), "o'neil $HOME");
  const place = { home: join(home, 'data'), machine: { home, platform, env: { PATH: '/usr/bin' } } };
  const link = join(home, '.local/bin/tips');
  const box = sandbox();
  const tips = (...args) =>
    spawnSync(link, args, { cwd: box.root, env: { ...box.env, PATH: '/nowhere' }, encoding: 'utf8' });
  return { home, place, link, tips };
}

describe('the command that the editor puts on the PATH', () => {
  it('runs with no Node on the PATH, and passes on arguments and the exit status', () => {
    const { place, tips } = user();
    installScript(place, runtime);
    assert.equal(tips('add', 'Quote "$these" words.').status, 0);
    assert.match(tips('list').stdout, /Quote "\$these" words\./);
    assert.equal(tips('show', 'no-such-tip').status, 1);
  });

  it('gives a line for the profile only where one is needed', () => {
    const { home, place } = user();
    assert.match(installScript(place, runtime).pathLine, /^export PATH=.*\.local\/bin/);
    place.machine.env.PATH += `:${home}/.local/bin/`;
    assert.equal(installScript(place, runtime).pathLine, undefined);
  });

  it('says what happened when its release is gone, and follows the next one', () => {
    const { place, tips } = user();
    installScript(place, { ...runtime, bundles: join(tempFolder(), 'old') });
    assert.match(tips('list').stderr, /has moved or been removed/);
    followScriptUpdate(place, runtime);
    assert.equal(tips('list').status, 0);
  });

  it('is not installed by an update, and is removed whole', () => {
    const { place, link } = user();
    assert.equal(followScriptUpdate(place, runtime), undefined);
    assert.ok(!existsSync(place.home));
    installScript(place, runtime);
    removeScript(place);
    assert.throws(() => lstatSync(link), /ENOENT/);
    assert.equal(followScriptUpdate(place, runtime), undefined);
  });

  it('never replaces or removes another tips', () => {
    const { home, place, link } = user();
    put(home, '.local/bin/tips', 'theirs');
    assert.equal(installScript(place, runtime).other, link);
    removeScript(place);
    assert.equal(readFileSync(link, 'utf8'), 'theirs');
  });

  it('is a batch file on Windows', () => {
    const { place } = user('win32');
    const text = scriptText(place, { node: 'C:\\100% Code\\Code.exe', bundles: 'C:\\Users\\Zoë\\ext\\dist' });
    assert.match(
      text,
      /chcp 65001.*\r\nset "node=C:\\100%% Code\\Code.exe"\r\nset "cli=C:\\Users\\Zoë\\ext\\dist\\cli.js"/,
    );
    assert.match(installScript(place, runtime).pathLine, /SetEnvironmentVariable.*o''neil/);
  });
});
