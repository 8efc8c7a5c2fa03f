import type { Command } from 'commander';
import { action, DOMAIN, DRY_RUN, JSON_OUTPUT, NO_MODEL } from './common';

const SECTION = ['--section <heading>', 'only the text under this Markdown heading'] as const;
const YES = ['--yes', "agree to reading this project's sessions from the agents' own folders"] as const;

export function addLearning(program: Command): void {
  program
    .command('scan')
    .description("find this project's sessions and learn from them")
    .option(...YES)
    .option('--forget', 'withdraw that agreement')
    .option(...DRY_RUN)
    .option(...JSON_OUTPUT)
    .action(action(() => import('../commands/scan')));
  program
    .command('watch')
    .description('scan, then keep learning as transcripts are written')
    .option(...YES)
    .action(action(() => import('../commands/watch')));
  program
    .command('extract')
    .description('learn from one transcript, log or write-up')
    .argument('<file>', 'a file, or - for standard input')
    .option(...SECTION)
    .option(...DOMAIN)
    .option(...DRY_RUN)
    .option(...JSON_OUTPUT)
    .option(...NO_MODEL)
    .option('--no-analyze', "skip the model's analysis, and only ask it for tips")
    .option('--verbose', "show the model's analysis")
    .option('--prompt', 'print a prompt to paste into any chat')
    .option('--reply <file>', "learn from that chat's reply; - for standard input")
    .action(action(() => import('../commands/extract')));
  program
    .command('import')
    .description('learn from many files or folders')
    .argument('<files...>', 'transcripts, logs, write-ups, or folders of them')
    .option(...SECTION)
    .option(...DOMAIN)
    .option(...DRY_RUN)
    .option(...NO_MODEL)
    .action(action(() => import('../commands/import')));
  program
    .command('contrast')
    .description("learn what one run did right that the other didn't")
    .argument('<files...>', 'two or more; each is compared with the next')
    .option(...DOMAIN)
    .option(...DRY_RUN)
    .option(...JSON_OUTPUT)
    .option(...NO_MODEL)
    .action(action(() => import('../commands/contrast')));
  program
    .command('analyze')
    .description("show a session's phases, failures, fixes and waste")
    .argument('<file>', 'a file, or - for standard input')
    .option(...SECTION)
    .option(...JSON_OUTPUT)
    .option('--domain <name>', 'has no effect, since an analysis saves nothing')
    .option(...NO_MODEL)
    .action(action(() => import('../commands/analyze')));
  program
    .command('sessions')
    .description('list the sessions that have been read')
    .option('--failures', 'list what keeps failing in them')
    .option(...JSON_OUTPUT)
    .action(action(() => import('../commands/sessions')));
}
