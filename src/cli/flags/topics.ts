import type { Command } from 'commander';
import { action, JSON_OUTPUT, NO_MODEL } from './common';

export function addTopics(program: Command): void {
  program
    .command('history')
    .description('show how the position on a topic has changed, and why')
    .argument('[topic...]', 'its name, a word from it or a question; with none, the topics are listed')
    .option('--locate', 'give the file and line of each piece of evidence')
    .option('--share', 'copy the note to where git tracks it')
    .option(...JSON_OUTPUT)
    .option(...NO_MODEL)
    .action(action(() => import('../commands/history')));
  program
    .command('compact')
    .description('update the topic notes')
    .option('--every <n>', 'from now on, also do that after every n new sessions; 0 for never')
    .option(...JSON_OUTPUT)
    .option(...NO_MODEL)
    .action(action(() => import('../commands/compact')));
}
