// Every command, by group. Its flags are in `flags/`. The code of a command is loaded only when it runs.
import { Command } from 'commander';
import { version } from '../../package.json';
import { closingHelp, FIRST_STEPS } from './help';
import { addCuration } from './flags/curation';
import { addDelivery } from './flags/delivery';
import { addEffect } from './flags/effect';
import { addForesight } from './flags/foresight';
import { addLearning } from './flags/learning';
import { addRecall } from './flags/recall';
import { addTeams } from './flags/teams';
import { addTopics } from './flags/topics';
import { addUpkeep } from './flags/upkeep';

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
  addTopics(program.commandsGroup('Topics:'));
  addDelivery(program.commandsGroup('Deliver to agents:'));
  addForesight(program.commandsGroup('Look ahead:'));
  addEffect(program.commandsGroup('See what works:'));
  addCuration(program.commandsGroup('Look after tips:'));
  addUpkeep(program.commandsGroup('Look after the store:'));
  addTeams(program.commandsGroup('Work as a team:'));
  return program.commandsGroup('Help:').helpCommand('help [command]', "show a command's flags, and examples");
}
