import type { Analysis } from '../../core/learning/analysis/analyze';
import { analyzeSession } from '../../core/project/sessions/analyzeSession';
import { describeThoughts, describeTotals, describeSteps } from '../../core/project/sessions/describeAnalysis';
import { inputFrom } from '../input';
import { printJson, printLines, warn, withProgress } from '../output';
import { here, modelsFor } from '../store';

export async function run(file: string, options: { section?: string; json?: boolean; model?: boolean }): Promise<void> {
  const project = here();
  const using = { project, models: modelsFor(project, options) };
  const input = await inputFrom(file);
  const { warning, ...analysis } = await withProgress(() => analyzeSession(input, options.section, using), 'Analyzing');
  if (warning) {
    warn(`Error: ${warning}`);
    process.exitCode = 1;
  }
  if (options.json) printJson(analysis);
  else printLines(report(analysis));
}

function report(analysis: Analysis): string[] {
  const part = (title: string, lines: string[]): string[] =>
    lines.length ? ['', `${title}:`, ...lines.map((line) => `  ${line}`)] : [];
  return [
    `Outcome: ${analysis.outcome}`,
    `${analysis.agent}${analysis.date ? `, ${analysis.date.slice(0, 10)}` : ''}${analysis.task ? `: ${analysis.task}` : ''}`,
    describeTotals(analysis),
    ...(analysis.thought_classification.length ? [`Thoughts: ${describeThoughts(analysis)}`] : []),
    ...part(
      'Phases',
      analysis.subtask_phases.map(
        ({ phase, steps, outcome }) =>
          `${describeSteps(steps).padEnd(16)}${phase}${outcome === 'success' ? '' : ` (${outcome})`}`,
      ),
    ),
    ...part(
      'Failure chains',
      analysis.failure_chains.flatMap((chain) => [
        `step ${[chain.symptom_step, ...chain.repeated_at].join(', ')}: ${chain.symptom}`,
        ...(chain.proximate_cause ? [`  led to by step ${chain.proximate_cause_step}: ${chain.proximate_cause}`] : []),
        `  cause, step ${chain.root_cause_step}: ${chain.root_cause}`,
        chain.recovery_step
          ? `  fixed, step ${chain.recovery_step}: ${chain.recovery_method ?? 'see that step'}`
          : '  no fix was seen',
      ]),
    ),
    ...part(
      'Waste',
      analysis.efficiency_issues.map(({ issue, better_approach }) => `${issue}. ${better_approach}.`),
    ),
  ];
}
