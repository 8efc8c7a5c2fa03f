import type { LineReader } from '../reader';
import type { SessionLog } from '../sessionLog';
import { appendLine } from './shared/openBlock';

interface Memory {
  step?: { title: string; script: string; output: string; line: number; part: 'script' | 'settings' | 'output' };
}

/** `gh run view --log` puts the job and the step in front of the time. */
const STAMPED = /^(?:[^\t\n]*\t[^\t\n]*\t)?\ufeff?(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{7}Z)\s?(.*)$/;

export const githubActions: LineReader = {
  kind: 'lines',
  format: 'github-actions',
  agent: 'GitHub Actions',

  claims: (head) =>
    STAMPED.test(head.trimStart().split('\n', 1)[0] ?? '') && /##\[(?:group|error)\]|Current runner version/.test(head),

  read(line, log) {
    const [, time, text = line] = STAMPED.exec(line.trimEnd()) ?? [];
    const memory = log.memory<Memory>(() => ({}));
    const { step } = memory;
    if (text.startsWith('##[group]Run ')) {
      closeStep(log, 0);
      log.at(time);
      memory.step = {
        title: text.slice('##[group]Run '.length),
        script: '',
        output: '',
        line: log.state.line,
        part: 'script',
      };
    } else if (text.startsWith('Complete job name: ')) {
      log.identify({ title: text.slice('Complete job name: '.length) });
    } else if (!step) {
      return;
    } else if (step.part !== 'output') {
      if (text === '##[endgroup]') step.part = 'output';
      else if (/^(?:shell: |env:$|with:$)/.test(text)) step.part = 'settings';
      else if (step.part === 'script') step.script = appendLine(step.script, text);
    } else if (/^##\[error\]Process completed with exit code \d+/.test(text)) {
      closeStep(log, Number(/\d+/.exec(text)?.[0]));
    } else if (/^(?:Post job cleanup|Cleaning up orphan processes)/.test(text)) {
      closeStep(log, 0);
    } else if (!/^##\[(?:end)?group\]/.test(text)) {
      log.in(/^Working directory is '(.+)'$/.exec(text)?.[1]);
      step.output = appendLine(step.output, text);
    }
  },

  end: (log) => closeStep(log, undefined),
};

function closeStep(log: SessionLog, exitCode: number | undefined): void {
  const memory = log.memory<Memory>(() => ({}));
  const { step } = memory;
  if (!step) return;
  delete memory.step;
  // A step that uses an action has no script, and reports its failure only as an annotation.
  const isAction = !step.script && /^[\w.-]+\/\S+@\S+$/.test(step.title);
  const call = log.call(
    isAction ? { tool: step.title, action: 'other' } : { tool: 'run', command: step.script || step.title },
  );
  call.line = step.line;
  const isError = isAction && step.output.includes('##[error]');
  log.result(call, { output: step.output.replaceAll('##[error]', 'Error: '), exitCode, isError: isError || undefined });
}
