// Aider's history holds what was typed (`#### `), what Aider printed (`> `) and the model's replies. What a command
// printed goes to the terminal only, so most outcomes are unknown.
import type { LineReader } from '../reader';
import type { SessionLog } from '../sessionLog';
import { bySections, type Section } from './shared/sections';

type Kind = 'start' | 'user' | 'aider' | 'model';

interface Memory {
  /** Aider ends its own lines with two spaces. Until an editor trims them, they tell those from the model's. */
  padded?: boolean;
  inFence?: boolean;
}

const START = '# aider chat started at ';
const TOKENS = /^Tokens: ([\d.,]+k?) sent.{0,80}? ([\d.,]+k?) received/;
/** Each of these lines opens a report that runs to the next. */
const REPORT =
  /^(?=Applied edit to |Running |## Running: |## SearchReplaceNoExactMatch|Tokens: |Attempt to fix |Run shell commands?\?|Add .{0,60} to the chat\?|Added \d+ line|Commit [\da-f]{7} |\^C KeyboardInterrupt)/m;

export const aider: LineReader = {
  kind: 'lines',
  format: 'aider',
  agent: 'Aider',
  claims: (head) => head.trimStart().startsWith(START),
  ...bySections<Kind>({
    opens(line, current, log) {
      const kind = kindOf(
        line,
        log.memory<Memory>(() => ({})),
      );
      return kind === current?.kind || (!line && current?.kind === 'aider') ? undefined : { kind, text: line };
    },
    read: readSection,
  }),
};

function kindOf(line: string, memory: Memory): Kind {
  const padded = line.endsWith('  ');
  if (line.startsWith(START) || line.startsWith('> Tokens: ')) memory.inFence = false;
  if (line.startsWith(START)) return 'start';
  if (line.startsWith('```')) memory.inFence = !memory.inFence;
  if (!/^(?:>|####)(?: |$)/.test(line) || (memory.padded ? !padded : memory.inFence)) return 'model';
  memory.padded ||= padded;
  return line.startsWith('>') ? 'aider' : 'user';
}

function readSection({ kind, text }: Section<Kind>, log: SessionLog): void {
  if (kind === 'start') return log.at(text.slice(START.length).trim().replace(' ', 'T'));
  if (kind === 'model') return log.say('reply', text.replace(/^```[^]*?(?:^```.*|(?![^]))/gm, ''));
  const bare = text
    .split('\n')
    .map((line) => line.replace(/^(?:>|####) ?/, '').trimEnd())
    .join('\n');
  if (kind === 'aider') return readReports(bare.split(REPORT), log);
  const command = /^(?:\/run |\/test |!)([^]+)/.exec(bare)?.[1];
  if (command) log.call({ tool: 'run', command });
  else if (!/^(?:\/(?!ask |code |architect )|<blank>)/.test(bare)) log.say('prompt', bare.replace(/^\/\w+ /, ''));
}

function readReports(reports: string[], log: SessionLog): void {
  reports.forEach((report, i) => {
    const [first = '', ...rest] = report.trim().split('\n');
    const [, sent, received] = TOKENS.exec(first) ?? [];
    const edited = /^Applied edit to (.+)/.exec(first)?.[1];
    const unmatched = /^## SearchReplaceNoExactMatch.{0,80} lines in (.+)/.exec(first)?.[1];
    const [, linter, command] = /^(## )?Running:? (.+)/.exec(first) ?? [];
    if (sent && received) {
      log.addTokens(rounded(sent), rounded(received));
    } else if (edited || unmatched) {
      const call = log.call({ tool: 'edit', input: { path: edited ?? unmatched } });
      log.result(call, { output: edited ? '' : first.slice('## '.length), isError: !edited });
    } else if (command) {
      const call = log.call({ tool: linter ? 'lint' : 'run', command });
      // A linter's report is printed only when it fails.
      if (linter) log.result(call, { output: rest.join('\n'), isError: true });
    } else if (/^Run shell commands?\?.*: [nsd]$/.test(first)) {
      const offered = reports[i - 1]?.trim().split('\n').at(-1) ?? '';
      log.result(log.call({ tool: 'run', command: offered }), {
        output: '',
        outcome: { kind: 'rejected', by: 'user' },
      });
    } else if (first.startsWith('Attempt to fix test errors?')) {
      // The test command is a setting, and is not echoed.
      log.result(log.call({ tool: 'test' }), { output: '', isError: true });
    }
  });
}

function rounded(figure: string): number {
  return Math.round(parseFloat(figure.replaceAll(',', '')) * (figure.endsWith('k') ? 1000 : 1)) || 0;
}
