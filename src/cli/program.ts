// Every command and its flags. The code of a command is loaded only when it runs.
import { Command } from 'commander';
import { version } from '../../package.json';
import { closingHelp, FIRST_STEPS } from './help';
import { action, DRY_RUN, JSON_OUTPUT, NO_MODEL, TIP_ID } from './declarations';
import { addTeamCommands } from './teamCommands';
import { addTopicCommands } from './topicCommands';

export function buildProgram(): Command {
  const program = new Command('tips')
    .description("Learn short, checkable tips from coding agents' transcripts, and recall the ones that matter.")
    .version(version, '-V, --version', 'print the version')
    .helpOption('-h, --help', 'show this help')
    // With the flags and arguments of forty commands, the list would be twice as long.
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .showSuggestionAfterError()
    .showHelpAfterError('For usage and examples: tips help COMMAND')
    .addHelpText('before', FIRST_STEPS)
    .addHelpText('afterAll', ({ command }) => closingHelp(command.parent ? command.name() : undefined));
  addLearning(program.commandsGroup('Learn:'));
  addRecall(program.commandsGroup('Recall:'));
  addTopicCommands(program.commandsGroup('Topics:'));
  addDelivery(program.commandsGroup('Deliver to agents:'));
  addForesight(program.commandsGroup('Look ahead:'));
  addEffect(program.commandsGroup('See what works:'));
  addCuration(program.commandsGroup('Look after tips:'));
  addUpkeep(program.commandsGroup('Look after the store:'));
  addTeamCommands(program.commandsGroup('Work as a team:'));
  return program.commandsGroup('Help:').helpCommand('help [command]', "show a command's flags, and examples");
}

const SECTION = ['--section <heading>', 'only the text under this Markdown heading'] as const;
const DOMAIN = ['--domain <name>', 'the domain of new tips'] as const;
const EXPLAIN = ['--explain', 'say why each tip is there'] as const;
const YES = ['--yes', "agree to reading this project's sessions from the agents' own folders"] as const;

function addLearning(program: Command): void {
  program
    .command('scan')
    .description("find this project's sessions and learn from them")
    .option(...YES)
    .option('--forget', 'withdraw that agreement')
    .option(...DRY_RUN)
    .option(...JSON_OUTPUT)
    .action(action(() => import('./commands/scan')));
  program
    .command('watch')
    .description('scan, then keep learning as transcripts are written')
    .option(...YES)
    .action(action(() => import('./commands/watch')));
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
    .action(action(() => import('./commands/extract')));
  program
    .command('import')
    .description('learn from many files or folders')
    .argument('<files...>', 'transcripts, logs, write-ups, or folders of them')
    .option(...SECTION)
    .option(...DOMAIN)
    .option(...DRY_RUN)
    .option(...NO_MODEL)
    .action(action(() => import('./commands/import')));
  program
    .command('contrast')
    .description("learn what one run did right that the other didn't")
    .argument('<files...>', 'two or more; each is compared with the next')
    .option(...DOMAIN)
    .option(...DRY_RUN)
    .option(...JSON_OUTPUT)
    .option(...NO_MODEL)
    .action(action(() => import('./commands/contrast')));
  program
    .command('analyze')
    .description("show a session's phases, failures, fixes and waste")
    .argument('<file>', 'a file, or - for standard input')
    .option(...SECTION)
    .option(...JSON_OUTPUT)
    .option('--domain <name>', 'has no effect, since an analysis saves nothing')
    .option(...NO_MODEL)
    .action(action(() => import('./commands/analyze')));
  program
    .command('sessions')
    .description('list the sessions that have been read')
    .option('--failures', 'list what keeps failing in them')
    .option(...JSON_OUTPUT)
    .action(action(() => import('./commands/sessions')));
}

function withFilters(command: Command): Command {
  return command
    .option('--domain <name>', 'only this domain')
    .option('--category <name>', 'only recovery, strategy or optimization')
    .option('--priority <list>', 'only these priorities, separated by commas');
}

function addRecall(program: Command): void {
  program
    .command('inject')
    .description('print the injection block for a task, to paste into a prompt')
    .argument('<task>', 'what the agent is about to do')
    .option('--max-tokens <n>', 'a hard limit, in o200k tokens', '2000')
    .option('--focus <category>', 'only recovery, strategy or optimization')
    .option('--domain <name>', 'only this domain')
    .option(...EXPLAIN)
    .option(...NO_MODEL)
    .action(action(() => import('./commands/inject')));
  withFilters(
    program.command('query').description('search the tips').argument('<text>', 'a task, a command or an error'),
  )
    .option('--top <n>', 'how many at most', '5')
    .option(...JSON_OUTPUT)
    .option(...EXPLAIN)
    .option(...NO_MODEL)
    .action(action(() => import('./commands/query')));
  withFilters(program.command('list').description('list the tips'))
    .option('--status <status>', 'only active, held, superseded or retired')
    .option('--since <date>', 'only those created on or after this date')
    .option('--stats', 'print counts as JSON')
    .option(...JSON_OUTPUT)
    .action(action(() => import('./commands/list')));
  program
    .command('show')
    .description('print one tip with its evidence')
    .argument(...TIP_ID)
    .option(...JSON_OUTPUT)
    .action(action(() => import('./commands/show')));
}

function addDelivery(program: Command): void {
  const AGENT = ['<agent>', 'claude-code, codex, gemini, copilot or cursor'] as const;
  program
    .command('connect')
    .description("put hooks in an agent's settings, so that it gets tips by itself")
    .argument(...AGENT)
    .option('--yes', 'do not ask after showing the change')
    .option(...DRY_RUN)
    .option('--session-tokens <n>', 'the most tokens that one session gets, besides its briefings')
    .action(action(() => import('./commands/connect')));
  program
    .command('disconnect')
    .description('take those hooks out again')
    .argument(...AGENT)
    .action(action(() => import('./commands/disconnect')));
  program
    .command('doctor')
    .description('show agent status: what was delivered, and whether it arrived')
    .option(...JSON_OUTPUT)
    .action(action(() => import('./commands/doctor')));
  program
    .command('mcp')
    .description('serve the tips over MCP, on standard input and output')
    .action(action(() => import('./commands/mcp')));
  program
    .command('export')
    .description('write tips into a rule file or a skill')
    .argument('<target>', 'agents (AGENTS.md), claude, copilot, cursor, skill or claude-skill')
    .argument('[ids...]', 'by default, the tips likeliest to be needed')
    .option('--max-tokens <n>', 'a hard limit, in o200k tokens', '500')
    .option('--remove', 'take the tips out of that file')
    .option(...DRY_RUN)
    .action(action(() => import('./commands/export')));
}

function addForesight(program: Command): void {
  program
    .command('check')
    .description('find the steps that hit a tip, without running anything')
    .argument('<what>', 'a command, a file with a script or a plan, or - for standard input')
    .option('--strict', 'exit 1 on a warning')
    .option(...JSON_OUTPUT)
    .action(action(() => import('./commands/check')));
  program
    .command('replay')
    .description("replay this project's history, and compare the ways of delivering tips")
    .option(...JSON_OUTPUT)
    .action(action(() => import('./commands/replay')));
  program
    .command('guard')
    .description('have a call that fits this tip refused once')
    .argument(...TIP_ID)
    .option('--off', 'make it an ordinary tip again')
    .action(action(() => import('./commands/guard')));
  program
    .command('train')
    .description('have the model label past matches, and evolve a prompt that selects tips')
    .option('--calls <n>', 'the most questions to ask it', '20')
    .action(action(() => import('./commands/train')));
}

function addEffect(program: Command): void {
  program
    .command('report')
    .description('write the insights as one HTML file, and print its path')
    .argument('[file]', 'by default one outside the project; - for standard output')
    .action(action(() => import('./commands/report')));
  program
    .command('experiment')
    .description('show the effect of early delivery against delivery on the error and against none')
    .argument('[state]', 'on or off')
    .option(...JSON_OUTPUT)
    .action(action(() => import('./commands/experiment')));
  program
    .command('validate')
    .description('check tips against the transcripts that they came from')
    .argument('[ids...]', 'by default, all')
    .option(...JSON_OUTPUT)
    .option(...NO_MODEL)
    .action(action(() => import('./commands/validate')));
}

function addCuration(program: Command): void {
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
    .action(action(() => import('./commands/add')));
  program
    .command('feedback')
    .description('record how a tip worked out')
    .argument(...TIP_ID)
    .argument('<outcome>', 'success, failure or irrelevant')
    .action(action(() => import('./commands/feedback')));
  program
    .command('approve')
    .description('put a held tip into use')
    .argument(...TIP_ID)
    .action(action(() => import('./commands/approve')));
  program
    .command('share')
    .description('share a tip with your team: move it to where git tracks it')
    .argument(...TIP_ID)
    .action(action(() => import('./commands/share')));
  program
    .command('dismiss')
    .description('archive a tip, and never learn it again')
    .argument(...TIP_ID)
    .option('--undo', 'restore a dismissed tip')
    .action(action(() => import('./commands/dismiss')));
}

function addUpkeep(program: Command): void {
  program
    .command('health')
    .description('show which tips work, and which need a person')
    .option(...JSON_OUTPUT)
    .action(action(() => import('./commands/health')));
  program
    .command('consolidate')
    .description('make one tip of those that say the same')
    .option('--threshold <n>', 'how alike they must be, from 0 to 1', '0.85')
    .option(...DRY_RUN)
    .option('--yes', 'do not ask after the preview')
    .option('--undo', 'undo the latest consolidation')
    .option(...NO_MODEL)
    .action(action(() => import('./commands/consolidate')));
  program
    .command('seed')
    .description('add a few starter tips')
    .option('--base-dir <dir>', 'take them from this folder')
    .option('--skip-embeddings', 'make no vectors for them')
    .action(action(() => import('./commands/seed')));
  program
    .command('reindex')
    .description('read every tip afresh, and make its vector if there is an embedding model')
    .action(action(() => import('./commands/reindex')));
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
    .action(action(() => import('./commands/model')));
}
