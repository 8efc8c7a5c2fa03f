import type { Command } from 'commander';
import { action, DRY_RUN, JSON_OUTPUT, TIP_ID } from './common';

export function addTeams(program: Command): void {
  program
    .command('merge')
    .description("take in another store's tips; with none, repair conflict markers and join twins")
    .argument('[stores...]', 'a checkout, a folder of tips or one tip file')
    .option(...DRY_RUN)
    .option('--yes', 'do not ask after the preview')
    .option(...JSON_OUTPUT)
    .option('--setup', "make git merge this clone's tip files by itself")
    .option('--remove-setup', 'take that merge driver out again')
    .action(action(() => import('../commands/merge')));
  program
    .command('merge-driver', { hidden: true })
    .description('what git runs to merge a tip file')
    .arguments('<base> <ours> <theirs>')
    .action(action(() => import('../commands/mergeDriver')));
  program
    .command('conflicts')
    .description('show contradictions between tips, or resolve one')
    .argument('[id]', "the contradiction's id")
    .argument('[keep]', 'left, right or both')
    .option(...JSON_OUTPUT)
    .action(action(() => import('../commands/conflicts')));
  program
    .command('scope')
    .description('limit a tip to some platforms or agents')
    .argument(...TIP_ID)
    .option('--platform <list>', 'linux, macos or windows, separated by commas')
    .option('--agent <list>', 'claude-code, codex, copilot, cursor or gemini, separated by commas')
    .option('--everywhere', 'lift its limits')
    .action(action(() => import('../commands/scope')));
  program
    .command('promote')
    .description('make a personal tip, which serves all of your projects')
    .argument(...TIP_ID)
    .option('--yes', 'do not ask first')
    .option('--undo', 'keep a personal tip in this project only')
    .action(action(() => import('../commands/promote')));
  program
    .command('graph')
    .description('sync the tips with a Neo4j knowledge graph')
    .argument('[action]', 'push, pull, sync, connect or disconnect')
    .argument('[url]', 'with connect: the server, such as bolt://localhost:7687; its password is NEO4J_PASSWORD')
    .option('--user <name>', 'with connect: the user, if not neo4j')
    .option('--database <name>', "with connect: the database, if not that user's default")
    .option('--name <name>', "with connect: the project's name in the graph, if not its first commit")
    .option('--include-local', 'push your local tips too')
    .option(...DRY_RUN)
    .option(...JSON_OUTPUT)
    .action(action(() => import('../commands/graph')));
}
