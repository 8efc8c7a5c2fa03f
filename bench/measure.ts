import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { put, tempFolder } from '../test/support/folders';

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The wall time of one whole Node process, in milliseconds. */
export function once(args, options = {}) {
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, args, {
    stdio: ['ignore', 'ignore', 'pipe'],
    maxBuffer: 2 ** 28,
    // Variables such as NODE_EXTRA_CA_CERTS slow Node's start, and would flatter whatever ran without them.
    env: { PATH: process.env.PATH },
    ...options,
  });
  if (status !== 0) throw new Error(`${args.slice(0, 3).join(' ')} exited ${status}: ${stderr}`);
  return performance.now() - start;
}

/** The median of each job. They take turns, so that a busy moment of the machine falls on all alike. */
export function race(rounds, jobs) {
  const times = Array.from({ length: rounds }, (_, round) => Object.values(jobs).map((job) => job(round)));
  return Object.fromEntries(Object.keys(jobs).map((name, i) => [name, median(times.map((round) => round[i]))]));
}

/** The peak resident memory of one process, in megabytes. */
export function peakMemory(args, options) {
  const folder = tempFolder();
  const result = join(folder, 'peak');
  const probe = put(
    folder,
    'probe.cjs',
    `process.on('exit', () => require('fs').writeFileSync(${JSON.stringify(result)}, String(process.resourceUsage().maxRSS)))`,
  );
  once(['--require', probe, ...args], options);
  return Math.round(Number(readFileSync(result, 'utf8')) / 1024);
}

export const ms = (time) => `${Math.round(time)} ms`;
export const ratio = (time, base) => `${(time / base).toFixed(2)}x`;

export function row(what, figure, detail = '') {
  console.log(`${what.padEnd(58)}${String(figure).padStart(9)}  ${detail}`);
}
