import type { Command } from 'commander';
import { action, JSON_OUTPUT, NO_MODEL } from './common';

export function addEffect(program: Command): void {
  program
    .command('report')
    .description('write the insights as one HTML file, and print its path')
    .argument('[file]', 'by default one outside the project; - for standard output')
    .action(action(() => import('../commands/report')));
  program
    .command('experiment')
    .description('show the effect of early delivery against delivery on the error and against none')
    .argument('[state]', 'on or off')
    .option(...JSON_OUTPUT)
    .action(action(() => import('../commands/experiment')));
  program
    .command('validate')
    .description('check tips against the transcripts that they came from')
    .argument('[ids...]', 'by default, all')
    .option(...JSON_OUTPUT)
    .option(...NO_MODEL)
    .action(action(() => import('../commands/validate')));
}
