import { causeOf, describeError, errorCode, isExpected } from '../core/text/problem';
import { warn } from './output';
import { buildProgram } from './program';

/** A fault in this program, as in sysexits.h. Every other failure is 1, as in the original CLI. */
const BUG_STATUS = 70;
/** These would go on for ever with nobody reading. */
const ENDLESS = ['watch', 'mcp'];

// `tips list | head` closes the pipe early. That is no error: the work is finished, and its status stands.
process.stdout.on('error', (error) => {
  if (errorCode(error) !== 'EPIPE') {
    warn(`Error: The output could not be written: ${causeOf(error)}.`);
    process.exit(1);
  }
  if (ENDLESS.includes(process.argv[2] ?? '')) process.exit();
});
process.stderr.on('error', () => undefined);

buildProgram()
  // Under the editor's runtime, Commander would take this for an Electron app, and the script's path for a command.
  .parseAsync(process.argv, { from: 'node' })
  .catch((error: unknown) => {
    warn(`Error: ${isExpected(error) ? describeError(error) : (error as Error).stack}`);
    process.exitCode = isExpected(error) ? 1 : BUG_STATUS;
  });
