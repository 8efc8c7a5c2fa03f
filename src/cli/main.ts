#!/usr/bin/env node
import { describeError, errorCode, Problem } from '../core/text/problem';
import { warn } from './output';
import { buildProgram } from './program';

// `tips list | head` closes the pipe early, and that is no error.
process.stdout.on('error', (error) => process.exit(errorCode(error) === 'EPIPE' ? 0 : 1));

buildProgram()
  .parseAsync()
  .catch((error: unknown) => {
    const expected = error instanceof Problem || errorCode(error) !== undefined;
    warn(`Error: ${expected || !(error instanceof Error) ? describeError(error) : error.stack}`);
    process.exitCode = 1;
  });
