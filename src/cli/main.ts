import { describeError, errorCode, isExpected } from '../core/text/problem';
import { warn } from './output';
import { buildProgram } from './program';

// `tips list | head` closes the pipe early, and that is no error.
process.stdout.on('error', (error) => process.exit(errorCode(error) === 'EPIPE' ? 0 : 1));

buildProgram()
  .parseAsync()
  .catch((error: unknown) => {
    warn(`Error: ${isExpected(error) ? describeError(error) : (error as Error).stack}`);
    process.exitCode = 1;
  });
