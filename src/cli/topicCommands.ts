import type { Command } from 'commander';

type Load = () => Promise<{ run: (...args: never[]) => Promise<void> | void }>;

export function addTopics(program: Command, action: (load: Load) => (...args: unknown[]) => Promise<void>): void {
  const NO_MODEL = ['--no-model', 'use no model, even if one is set up'] as const;
  program
    .command('history')
    .description('show how the position on a topic has changed, and why')
    .argument('[topic...]', 'its name, a word from it or a question; with none, the topics are listed')
    .option('--locate', 'give the file and line of each piece of evidence')
    .option('--share', 'copy the note to where git tracks it')
    .option('--json', 'print JSON')
    .option(...NO_MODEL)
    .action(action(() => import('./commands/history')));
  program
    .command('compact')
    .description('bring the topic notes up to date')
    .option('--every <n>', 'from now on, also do that after every n new sessions; 0 for never')
    .option('--json', 'print JSON')
    .option(...NO_MODEL)
    .action(action(() => import('./commands/compact')));
}
