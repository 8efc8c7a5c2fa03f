import type { Stage } from '../../text/shell';
import type { Call } from '../../transcripts/session';
import { changesFiles, purposeOf, workIn } from '../commands';

/** A run of calls with one aim. */
export interface Phase {
  /** With no names or values in it, so that it matches across tasks. */
  name: string;
  calls: Call[];
}

const EXPLORE = 'explore the code';
const BY_PURPOSE = { install: 'install dependencies', test: 'run tests', lint: 'check the code', build: 'build' };
const BY_NAME: [string, RegExp][] = [
  ['release', /publish|release|^git tag|changeset/],
  ['work on a pull request', /^(?:gh|glab) (?:pr|mr)/],
  ['commit and push', /\bgit (?:add|commit|push)/],
  ['manage branches', /\bgit (?:checkout|switch|branch|merge|rebase|pull|fetch|stash|worktree|reset|cherry-pick)/],
  ['migrate a database', /migrat|^(?:alembic|dbmate|flyway|prisma)/],
  ['query a database', /^(?:psql|mysql|sqlite3|redis-cli|mongosh)/],
  ['deploy', /deploy|^(?:docker|kubectl|helm|terraform|ssh|systemctl|aws|gcloud|az)\b/],
  ['call a service', /^(?:curl|wget|http|gh)\b/],
];

export function subtaskOf(stage: Stage): string {
  const purpose = purposeOf(stage);
  return purpose
    ? BY_PURPOSE[purpose]
    : (BY_NAME.find(([, pattern]) => pattern.test(stage.name))?.[0] ?? 'run a program');
}

/** Undefined for a call that serves whatever is going on, such as a to-do list. */
function aimOf(call: Call): string | undefined {
  const stage = workIn(call).at(-1);
  if (call.action === 'edit') return 'change the code';
  if (stage) return subtaskOf(stage) === 'run a program' && changesFiles(call) ? 'change the code' : subtaskOf(stage);
  if (call.action !== 'other') return changesFiles(call) ? 'change the code' : EXPLORE;
  if (/^(?:task|agent|spawn_agent)$/i.test(call.tool)) return 'delegate';
  return /web|fetch|browser/i.test(call.tool) ? 'look things up' : undefined;
}

/** Fewer reads than this are a glance in the course of other work. */
const CALLS_TO_EXPLORE = 4;

export function phasesOf(calls: Call[]): Phase[] {
  const runs: Phase[] = [];
  for (const call of calls) extend(runs, aimOf(call) ?? runs.at(-1)?.name ?? 'plan', [call]);
  const phases: Phase[] = [];
  for (const { name, calls: run } of runs) {
    extend(phases, name === EXPLORE && run.length < CALLS_TO_EXPLORE ? (phases.at(-1)?.name ?? name) : name, run);
  }
  return phases;
}

function extend(phases: Phase[], name: string, calls: Call[]): void {
  const last = phases.at(-1);
  if (last?.name === name) for (const call of calls) last.calls.push(call);
  else phases.push({ name, calls });
}
