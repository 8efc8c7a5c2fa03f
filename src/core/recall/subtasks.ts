// The abstract jobs that tasks are made of. A lesson about committing applies to any task that ends in a commit.
import type { Advice } from '../tips/tip';

/** The first that fits names a tip's cluster. The cues fit commands and people's requests alike. */
const SUBTASKS: [name: string, cues: RegExp][] = [
  ['release', /\b(?:releas(?:e|es|ing)|publish\w*|changesets?|bump\w* (?:the )?version|git tag)\b/i],
  ['migrate a database', /\b(?:migrations?|migrate (?:the )?(?:db|database|schema)|alembic|dbmate|flyway)\b/i],
  ['work on a pull request', /\b(?:prs?|pull requests?|merge requests?|glab mr)\b/i],
  ['commit and push', /\b(?:commit(?:ting)?|push(?:ing)?|git add|staging or)\b/i],
  ['manage branches', /\b(?:rebas\w+|cherry-pick\w*|worktrees?|git (?:merge|checkout|switch|stash|pull))\b/i],
  ['install dependencies', /\b(?:install\w*|dependenc\w+|deps|lock ?file|npm ci)\b/i],
  ['deploy', /\b(?:deploy\w*|rollout|ship (?:it )?to|kubectl|helm|terraform)\b/i],
  [
    'check the code',
    /\b(?:lint\w*|formatter|typecheck\w*|type-check\w*|eslint|biome|prettier|ruff|clippy|golangci)\b/i,
  ],
  ['run tests', /\b(?:tests?|testing|pytest|jest|vitest|rspec|e2e)\b/i],
  ['build', /\b(?:build(?:ing)?|compil\w+|bundl(?:e|ing) the)\b/i],
  ['authenticate to a service', /\b(?:authenticat\w+|log(?:ging)? ?in to|credentials?|auth token)\b/i],
];

function subtaskIn(text: string): string | undefined {
  return SUBTASKS.find(([, cues]) => cues.test(text))?.[0];
}

/** A subtask that a model or a person named joins the cluster it resembles, or else is a cluster of its own. */
export function subtaskOfTip({ subtask, match, trigger, content }: Advice): string | undefined {
  if (subtask) return subtaskIn(subtask) ?? subtask.toLowerCase();
  // A rule's tip says in its trigger all that it is about; its content quotes errors, which can mention anything.
  return match
    ? subtaskIn(`${match.program ?? ''} ${match.subcommand ?? ''} ${trigger}`)
    : (subtaskIn(trigger) ?? subtaskIn(content));
}

export function subtasksOfTask(text: string): string[] {
  return SUBTASKS.filter(([, cues]) => cues.test(text)).map(([name]) => name);
}

const MAX_PARTS = 6;

/** The parts of a task that lists several things to do. A task of one part, or a pasted page, has none. */
export function partsOf(task: string): string[] {
  const parts = task
    .split(
      /\n\s*(?:[-*]|\d+[.)]) +|;\s|,? (?:and )?(?:then|afterwards|after that|finally),? |, and (?:also )?| and also /i,
    )
    .map((part) => part.trim())
    .filter((part) => /\w/.test(part));
  return parts.length > 1 && parts.length <= MAX_PARTS ? parts : [];
}
