// `tips` as npm installs it from the last commit, outside the checkout and with an empty home. It needs a registry.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { version } from '../../package.json';
import { ROOT, tempFolder } from '../support/folders';
import { agentSession, choresDone } from '../support/hooks';
import { sandbox } from '../support/project';
import { story, wrongFlag } from '../support/story';

describe('installing with npm', () => {
  let clone, npm;
  before(() => {
    clone = tempFolder();
    execFileSync('git', ['clone', '--quiet', ROOT, clone]);
    const registry = execFileSync('npm', ['config', 'get', 'registry'], { encoding: 'utf8' }).trim();
    // Proxies and certificates stay, and what `npm run` adds does not.
    const kept = Object.entries(process.env).filter(([name]) => !/^npm_/.test(name));
    const env = { ...Object.fromEntries(kept), HOME: tempFolder(), npm_config_registry: registry };
    env.PATH = env.PATH.replace(/[^:]*node_modules\/\.bin:/g, '');
    npm = (cwd, ...args) => execFileSync('npm', args, { cwd, env, stdio: 'pipe' });
  });

  async function doesTheMainJob(command) {
    const box = sandbox();
    const tips = (...args) => execFileSync(command, args, { cwd: box.root, env: box.env, encoding: 'utf8' });
    assert.equal(tips('--version').trim(), version);
    box.put('transcripts/run.jsonl', story(...wrongFlag()));
    tips('scan');
    assert.match(tips('seed'), /Seeded [1-9]/);
    assert.match(tips('inject', 'dbmate status', '--max-tokens', '150'), /--timing/);
    assert.match(tips('report', '-'), /<html/);
    tips('connect', 'claude-code', '--yes');
    const session = agentSession(box);
    assert.match(session.start() + session.prompt('run dbmate status'), /--timing/);
    await choresDone(box);
  }

  async function installGlobally(source) {
    const prefix = tempFolder();
    npm(prefix, 'install', '--global', '--prefix', prefix, source);
    await doesTheMainJob(join(prefix, 'bin/tips'));
  }

  it('works from a git URL, globally', () => installGlobally(`git+${pathToFileURL(clone)}`));

  it("works from a git URL, as a project's dependency", async () => {
    const project = tempFolder();
    npm(project, 'install', '--prefix', project, `git+${pathToFileURL(clone)}`);
    await doesTheMainJob(join(project, 'node_modules/.bin/tips'));
  });

  it('works from npm pack', async () => {
    npm(clone, 'ci');
    npm(clone, 'pack');
    await installGlobally(join(clone, `vscode-trajectory-tips-${version}.tgz`));
  });
});
