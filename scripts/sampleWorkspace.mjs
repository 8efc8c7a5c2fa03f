// The folder that F5 opens: a repository of its own, with the sample among its transcripts.
import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';

cpSync('media/sample-session.jsonl', '.vscode-test/sample/transcripts/sample-session.jsonl');
execFileSync('git', ['init', '--quiet', '.vscode-test/sample']);
