import type { Command } from 'commander';
import { action, JSON_OUTPUT, NO_MODEL, TIP_ID } from './common';

const EXPLAIN = ['--explain', 'say why each tip is there'] as const;

function withFilters(command: Command): Command {
  return command
    .option('--domain <name>', 'only this domain')
    .option('--category <name>', 'only recovery, strategy or optimization')
    .option('--priority <list>', 'only these priorities, separated by commas');
}

export function addRecall(program: Command): void {
  program
    .command('inject')
    .description('print the injection block for a task, to paste into a prompt')
    .argument('<task>', 'what the agent is about to do')
    .option('--max-tokens <n>', 'a hard limit, in o200k tokens', '2000')
    .option('--focus <category>', 'only recovery, strategy or optimization')
    .option('--domain <name>', 'only this domain')
    .option(...EXPLAIN)
    .option(...NO_MODEL)
    .action(action(() => import('../commands/inject')));
  withFilters(
    program.command('query').description('search the tips').argument('<text>', 'a task, a command or an error'),
  )
    .option('--top <n>', 'how many at most', '5')
    .option(...JSON_OUTPUT)
    .option(...EXPLAIN)
    .option(...NO_MODEL)
    .action(action(() => import('../commands/query')));
  withFilters(program.command('list').description('list the tips'))
    .option('--status <status>', 'only active, held, superseded or retired')
    .option('--since <date>', 'only those created on or after this date')
    .option('--stats', 'print counts as JSON')
    .option(...JSON_OUTPUT)
    .action(action(() => import('../commands/list')));
  program
    .command('show')
    .description('print one tip with its evidence')
    .argument(...TIP_ID)
    .option(...JSON_OUTPUT)
    .action(action(() => import('../commands/show')));
}
