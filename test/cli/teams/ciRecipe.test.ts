import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { put, ROOT, tempFolder } from '../../support/folders';
import { CLI, sandbox } from '../../support/project';

const [, RECIPE] = /## Learning from a failed CI job[^]*?```sh\n([^]*?)```/.exec(
  readFileSync(join(ROOT, 'docs/teams.md'), 'utf8'),
);

/** A job as `gh run view --log` prints it, whose last step fails. */
function jobLog(day, command, ...output) {
  const step = (script, lines) => [
    `##[group]Run ${script}`,
    script,
    'shell: /usr/bin/bash -e {0}',
    '##[endgroup]',
    ...lines,
  ];
  const lines = [
    "Current runner version: '2.321.0'",
    'Complete job name: build',
    ...step('npm ci', ['added 212 packages in 4s']),
    ...step(command, [...output, '##[error]Process completed with exit code 1.']),
    'Post job cleanup.',
  ];
  return lines.map((line, i) => `build\tRun\t2026-04-0${day}T08:00:${10 + i}.0000000Z ${line}\n`).join('');
}

/** Runs the documented lines as they are, with a `gh` that prints this log. */
function follow(box, log) {
  const bin = tempFolder();
  const scripts = {
    gh: `[ "$*" = "run view 42 --log" ] && cat "${put(bin, 'log', log)}"`,
    tips: `exec "${process.execPath}" "${CLI}" "$@"`,
  };
  for (const [name, script] of Object.entries(scripts)) chmodSync(put(bin, name, `#!/bin/sh\n${script}\n`), 0o755);
  const env = { ...box.env, RUN: '42', PATH: bin + delimiter + box.env.PATH };
  execFileSync('sh', ['-ec', RECIPE], { cwd: box.root, env, stdio: 'pipe' });
  return box.json('list');
}

describe('the recipe for a failed CI job', () => {
  it('learns a lesson that the error names, and gathers the evidence of each run once', () => {
    const box = sandbox();
    const logs = [1, 1, 2].map((day) => jobLog(day, 'dbmate status --timing', 'Error: unknown flag: --timing'));
    const seen = logs.map((log) =>
      follow(box, log).map(({ content, status, evidence }) => [content, status, evidence.length]),
    );
    assert.deepEqual(
      seen,
      [1, 1, 2].map((times) => [['`dbmate status` has no `--timing` flag.', 'active', times]]),
    );
  });

  it("holds a tool's own suggestion, and keeps no secret", () => {
    const output = ['API_TOKEN=hunter2', 'Error: the client is out of date. Run `pnpm codegen` to make it again.'];
    const [tip] = follow(sandbox(), jobLog(1, 'pnpm typecheck', ...output));
    assert.deepEqual([tip.status, tip.steps], ['held', ['Run `pnpm codegen`']]);
    assert.doesNotMatch(JSON.stringify(tip), /hunter2/);
  });

  it('says that there is nothing to merge after a test that merely fails', () => {
    assert.throws(() => follow(sandbox(), jobLog(1, 'npm test', '1 failing')), /ci-tips: no such file or folder/);
  });
});
