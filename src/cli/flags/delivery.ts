import type { Command } from 'commander';
import { action, DRY_RUN, JSON_OUTPUT } from './common';

export function addDelivery(program: Command): void {
  const AGENT = ['<agent>', 'claude-code, codex, gemini, copilot or cursor'] as const;
  program
    .command('connect')
    .description("put hooks in an agent's settings, so that it gets tips by itself")
    .argument(...AGENT)
    .option('--yes', 'do not ask after showing the change')
    .option(...DRY_RUN)
    .option('--session-tokens <n>', 'the most tokens that one session gets, besides its briefings')
    .action(action(() => import('../commands/connect')));
  program
    .command('disconnect')
    .description('take those hooks out again')
    .argument(...AGENT)
    .action(action(() => import('../commands/disconnect')));
  program
    .command('doctor')
    .description('show agent status: what was delivered, and whether it arrived')
    .option(...JSON_OUTPUT)
    .action(action(() => import('../commands/doctor')));
  program
    .command('mcp')
    .description('serve the tips over MCP, on standard input and output')
    .action(action(() => import('../commands/mcp')));
  program
    .command('export')
    .description('write tips into a rule file or a skill')
    .argument('<target>', 'agents (AGENTS.md), claude, copilot, cursor, skill or claude-skill')
    .argument('[ids...]', 'by default, the tips likeliest to be needed')
    .option('--max-tokens <n>', 'a hard limit, in o200k tokens', '500')
    .option('--remove', 'take the tips out of that file')
    .option(...DRY_RUN)
    .action(action(() => import('../commands/export')));
}
