// What follows the flags in `tips help` and `tips help COMMAND`.

/** Arguments, and what they do where that is not plain. */
type Example = [args: string, remark?: string];

export const EXAMPLES: Record<string, Example[]> = {
  scan: [
    ['', "ask before reading the agents' folders"],
    ['--yes --dry-run', 'see what would be learnt'],
  ],
  watch: [['--yes', 'until Ctrl+C']],
  extract: [
    ['session.jsonl'],
    ['notes.md --section "Lessons" --domain deploy --dry-run'],
    ['session.jsonl --prompt > prompt.txt', 'for any chat'],
    ['session.jsonl --reply reply.txt', 'with its answer'],
  ],
  import: [['transcripts/ ci.log']],
  contrast: [['failed.jsonl passed.jsonl --dry-run']],
  analyze: [['session.jsonl'], ['- --json < session.jsonl']],
  sessions: [['--failures', 'each has an id for "tips add --failure"']],
  inject: [['"add a migration for the orders table"'], ['"fix the build" --focus recovery --max-tokens 500']],
  query: [['"address already in use" --explain'], ['docker --priority critical,high --top 3']],
  list: [['--status held', 'what awaits review'], ['--since 2027-01-01 --json']],
  show: [['7be4d1', 'the end of an id is enough']],
  history: [['', 'list the topics'], ['"run the tests" --locate']],
  compact: [[''], ['--every 0', 'only when asked']],
  connect: [['claude-code', 'show the change, and ask'], ['codex --yes --session-tokens 800']],
  disconnect: [['claude-code']],
  doctor: [['', 'exits 1 if something keeps tips from an agent']],
  mcp: [['', "the command to put in an agent's MCP settings"]],
  export: [['agents --dry-run'], ['cursor 7be4d1 1c9e02'], ['agents --remove']],
  check: [['"git push --force"'], ['plan.md --strict', 'for CI']],
  replay: [['--json']],
  guard: [['7be4d1'], ['7be4d1 --off']],
  train: [['--calls 10']],
  report: [['insights.html']],
  experiment: [['on'], ['', 'the results so far']],
  validate: [['', 'exits 1 if a check fails'], ['7be4d1 --no-model']],
  add: [
    ['"The tests need the database." --step "Run make db first"'],
    ['--failure 3f9a1c20 --step "Use python3"', 'an id from "tips sessions --failures"'],
  ],
  feedback: [['7be4d1 success']],
  approve: [['7be4d1', 'read it first, with "tips show"']],
  share: [['7be4d1', 'then commit the file']],
  dismiss: [['7be4d1'], ['7be4d1 --undo']],
  health: [['']],
  consolidate: [['--dry-run --threshold 0.7'], ['--undo']],
  seed: [[''], ['--base-dir ../team-tips']],
  reindex: [['']],
  model: [
    ['', 'show what is set up'],
    ['use compatible --url http://localhost:11434/v1 --name qwen3'],
    ['background 50000', 'tokens a day'],
    ['download', 'for search by meaning'],
  ],
  merge: [['../other-checkout --dry-run'], ['', 'after a git conflict'], ['--setup', 'once in each clone']],
  conflicts: [
    ['', 'list them'],
    ['4c1d9e left', 'keep the left one'],
  ],
  scope: [['7be4d1 --platform macos,linux'], ['7be4d1 --everywhere']],
  promote: [['7be4d1']],
  graph: [['connect bolt://localhost:7687'], ['sync --dry-run']],
};

export const FIRST_STEPS = `Start here, in a project where a coding agent has worked:
  tips scan                   learn tips from its sessions
  tips list                   read them
  tips connect claude-code    have the agent get them by itself
  tips doctor                 see whether they arrive
`;

const CLOSING = `
"tips help COMMAND" gives a command's flags, and examples.
Results go to stdout, and all else to stderr. The exit status is 0 for success,
1 for an error or a failed check, and 70 for a bug in this program.`;

/** With no name, for the program as a whole. */
export function closingHelp(name?: string): string {
  if (!name) return CLOSING;
  const lines = (EXAMPLES[name] ?? []).map(([args, remark]) =>
    [`  tips ${name} ${args}`.trimEnd(), remark].filter(Boolean).join('  # '),
  );
  return lines.length ? ['', 'Examples:', ...lines].join('\n') : '';
}
