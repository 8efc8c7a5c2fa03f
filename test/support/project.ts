// A throwaway project with its own HOME, and the built `tips` command run inside it.
import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { openProject } from '../../src/core/project/project';
import { put, ROOT, tempFolder } from './folders';

export const CLI = join(ROOT, 'dist/cli.js');

export function sandbox({ name = 'shop', git = true, env: extra = {}, home = tempFolder() } = {}) {
  const root = join(tempFolder(), name);
  mkdirSync(root);
  const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home, TIPS_HOME: join(home, 'tips-home'), ...extra };
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  const box = {
    root,
    home,
    env,
    store: join(root, '.tips'),
    project: (folder = root) => openProject(folder, { home, platform: process.platform, env }),
    put: (path, content) => put(root, path, content),
    putTip: (fields, folder = '.tips') => put(root, `${folder}/${fields.id}.yaml`, stringify(fields)),
    files: (folder = '.tips') =>
      existsSync(join(root, folder)) ? readdirSync(join(root, folder)).filter((file) => file.endsWith('.yaml')) : [],
    git: (...args) => execFileSync('git', [...identity, ...args], { cwd: root, env, encoding: 'utf8', stdio: 'pipe' }),
    /** Where Claude Code would keep a session of the given folder. */
    claudeSession: (file, content, folder = root) =>
      put(home, `.claude/projects/${folder.replace(/[^A-Za-z0-9]/g, '-')}/${file}`, content),

    try: (args, options = {}) =>
      spawnSync(process.execPath, [CLI, ...args], { cwd: root, env, encoding: 'utf8', maxBuffer: 2 ** 28, ...options }),
    tips(...args) {
      const { status, stdout, stderr } = box.try(args);
      assert.equal(status, 0, stderr);
      return stdout;
    },
    json: (...args) => JSON.parse(box.tips(...args, '--json')),
    /** Runs without blocking this process, which may be serving the command. */
    start(args, options = {}) {
      const child = spawn(process.execPath, [CLI, ...args], { cwd: root, env, ...options });
      const run = { child, stdout: '', stderr: '' };
      for (const stream of ['stdout', 'stderr']) child[stream].on('data', (chunk) => (run[stream] += chunk));
      run.done = new Promise((resolve) =>
        child.on('close', (status) => resolve({ status, stdout: run.stdout, stderr: run.stderr })),
      );
      return run;
    },
  };
  if (git) box.git('init', '--quiet');
  return box;
}

/** Waits for a condition, and gives its value. */
export async function eventually(check, timeout = 15_000) {
  for (const deadline = Date.now() + timeout; ; await new Promise((resolve) => setTimeout(resolve, 25))) {
    const value = await check();
    if (value) return value;
    assert.ok(Date.now() < deadline, `never came true: ${check}`);
  }
}
