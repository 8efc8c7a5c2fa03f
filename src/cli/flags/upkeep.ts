import type { Command } from 'commander';
import { action, DRY_RUN, JSON_OUTPUT, NO_MODEL } from './common';

export function addUpkeep(program: Command): void {
  program
    .command('health')
    .description('show which tips work, and which need a person')
    .option(...JSON_OUTPUT)
    .action(action(() => import('../commands/health')));
  program
    .command('consolidate')
    .description('make one tip of those that say the same')
    .option('--threshold <n>', 'how alike they must be, from 0 to 1', '0.85')
    .option(...DRY_RUN)
    .option('--yes', 'do not ask after the preview')
    .option('--undo', 'undo the latest consolidation')
    .option(...NO_MODEL)
    .action(action(() => import('../commands/consolidate')));
  program
    .command('seed')
    .description('add a few starter tips')
    .option('--base-dir <dir>', 'take them from this folder')
    .option('--skip-embeddings', 'make no vectors for them')
    .action(action(() => import('../commands/seed')));
  program
    .command('reindex')
    .description('read every tip afresh, and make its vector if there is an embedding model')
    .action(action(() => import('../commands/reindex')));
  program
    .command('model')
    .description('show or set up the optional models')
    .argument('[action]', 'use, background or download')
    .argument('[value]', 'for use, a provider; for background, tokens a day or off')
    .option('--name <model>', 'with use: the chat model')
    .option('--embedding-name <model>', "with use: the provider's embedding model")
    .option('--url <address>', 'with use compatible: the server, such as http://localhost:11434/v1')
    .option('--from <folder>', 'with download: use the embedding model in this folder instead')
    .option('--yes', 'with download: do not ask first')
    .option(...JSON_OUTPUT)
    .action(action(() => import('../commands/model')));
}
