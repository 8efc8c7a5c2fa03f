import type { Command } from 'commander';
import { action, JSON_OUTPUT, TIP_ID } from './common';

export function addForesight(program: Command): void {
  program
    .command('check')
    .description('find the steps that hit a tip, without running anything')
    .argument('<what>', 'a command, a file with a script or a plan, or - for standard input')
    .option('--strict', 'exit 1 on a warning')
    .option(...JSON_OUTPUT)
    .action(action(() => import('../commands/check')));
  program
    .command('replay')
    .description("replay this project's history, and compare the ways of delivering tips")
    .option(...JSON_OUTPUT)
    .action(action(() => import('../commands/replay')));
  program
    .command('guard')
    .description('have a call that fits this tip refused once')
    .argument(...TIP_ID)
    .option('--off', 'make it an ordinary tip again')
    .action(action(() => import('../commands/guard')));
  program
    .command('train')
    .description('have the model label past matches, and evolve a prompt that selects tips')
    .option('--calls <n>', 'the most questions to ask it', '20')
    .action(action(() => import('../commands/train')));
}
