import type { Command } from 'commander';
import { action, DOMAIN, TIP_ID } from './common';

export function addCuration(program: Command): void {
  const repeated = (value: string, values: string[] = []): string[] => [...values, value];
  program
    .command('add')
    .description('write a tip of your own')
    .argument('[text]', 'one or two sentences')
    .option('--failure <id>', 'start from a failure that "sessions --failures" lists')
    .option('--trigger <text>', 'when it applies')
    .option('--step <text>', 'what to do; may be repeated', repeated)
    .option('--avoid <text>', 'what not to do')
    .option('--category <name>', 'recovery, strategy or optimization')
    .option('--priority <level>', 'critical, high, medium or low')
    .option(...DOMAIN)
    .option('--tag <tag>', 'may be repeated', repeated)
    .action(action(() => import('../commands/add')));
  program
    .command('feedback')
    .description('record how a tip worked out')
    .argument(...TIP_ID)
    .argument('<outcome>', 'success, failure or irrelevant')
    .action(action(() => import('../commands/feedback')));
  program
    .command('approve')
    .description('put a held tip into use')
    .argument(...TIP_ID)
    .action(action(() => import('../commands/approve')));
  program
    .command('share')
    .description('share a tip with your team: move it to where git tracks it')
    .argument(...TIP_ID)
    .action(action(() => import('../commands/share')));
  program
    .command('dismiss')
    .description('archive a tip, and never learn it again')
    .argument(...TIP_ID)
    .option('--undo', 'restore a dismissed tip')
    .action(action(() => import('../commands/dismiss')));
}
