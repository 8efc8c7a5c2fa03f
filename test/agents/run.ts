// `npm run test:agents`: the real Claude Code, Codex and Gemini CLI, freshly installed, against a scripted model.
// They run in a network namespace that has only loopback, with none of this machine's environment.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DOWNLOADS } from '../support/editorInstall';
import { ROOT, tempFolder } from '../support/folders';

const CLIENTS = ['@anthropic-ai/claude-code@2.1.358', '@openai/codex@0.177.4', '@google/gemini-cli@0.72.0'];
const folder = join(DOWNLOADS, 'agents');

if (spawnSync('unshare', ['-n', 'ip', 'link', 'set', 'lo', 'up']).status !== 0) {
  console.error('This suite needs Linux, iproute2, and the right to make a network namespace (root).');
  process.exit(1);
}
if (!existsSync(join(folder, 'node_modules/.bin/gemini'))) {
  execFileSync('npm', ['install', '--prefix', folder, '--ignore-scripts', '--no-save', ...CLIENTS], {
    stdio: 'inherit',
  });
}
const env = [
  `PATH=${dirname(process.execPath)}:/usr/bin:/bin:/usr/sbin:/sbin`,
  `HOME=${tempFolder()}`,
  `AGENT_MODULES=${join(folder, 'node_modules')}`,
];
const suite = 'ip link set lo up && node_modules/.bin/mocha --timeout 120000 "test/agents/*.test.ts"';
process.exitCode =
  spawnSync('unshare', ['-n', 'env', '-i', ...env, 'sh', '-c', suite], { cwd: ROOT, stdio: 'inherit' }).status ?? 1;
