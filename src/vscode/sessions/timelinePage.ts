// A session as a page with no scripts. Every piece of transcript text goes through `escapeHtml` or `proseHtml`.
import type { Analysis } from '../../core/learning/analysis/analyze';
import { OUTCOME_NAMES } from '../../core/project/learning/describe';
import { describeSteps, describeThoughts, describeTotals } from '../../core/project/sessions/describeAnalysis';
import { escapeHtml, inertPage, proseHtml } from '../../core/text/html';
import { capitalise, count, oneLine } from '../../core/text/phrases';

type Step = Analysis['raw_steps'][number];
type Chain = Analysis['failure_chains'][number];

/** A longer session shows its prompts, and its failures with their causes and fixes. */
const MAX_STEPS = 3000;

const STYLE = `
body { max-width: 62em; margin: 0 auto; padding: 0 1.5em 4em; line-height: 1.45; }
h1 { font-size: 1.35em; } h2 { font-size: 1.1em; margin-top: 1.8em; } h3 { font-size: 1em; margin: 1.3em 0 0.3em; }
.quiet, .kind, .number, .number a { color: var(--vscode-descriptionForeground); font-weight: normal; }
a { text-decoration: none; } a:hover { text-decoration: underline; }
li { margin: 0.5em 0; }
code, pre { font-family: var(--vscode-editor-font-family); font-size: 0.95em; white-space: pre-wrap; overflow-wrap: anywhere; }
pre { margin: 0.3em 0; padding: 0.5em; max-height: 12em; overflow: auto; background: var(--vscode-textCodeBlock-background); }
.step { display: grid; grid-template-columns: 3em 7.5em minmax(0, 1fr); gap: 0.6em; padding: 0.2em 0.4em; border-left: 3px solid transparent; }
.number { text-align: right; }
.body { white-space: pre-wrap; overflow-wrap: anywhere; }
.body code.call { background: none; color: inherit; padding: 0; }
.prompt { margin-top: 0.8em; background: var(--vscode-textBlockQuote-background); border-left-color: var(--vscode-textLink-foreground); }
.failed, .rejected { border-left-color: var(--vscode-errorForeground); }
.failed .kind, .rejected .kind { color: var(--vscode-errorForeground); }
.fix { border-left-color: var(--vscode-charts-green); }
.links { display: block; }`;

const link = (index: number): string => `<a href="#step-${index}">step ${index}</a>`;

/** `path` is the transcript's file, where there is one. */
export function timelinePage(analysis: Analysis, path: string | undefined): string {
  const { task, agent, date, outcome, failure_chains, efficiency_issues, thought_classification } = analysis;
  const list = (title: string, items: string[]): string =>
    items.length ? `<h2>${title}</h2><ul>${items.map((item) => `<li>${item}</li>`).join('')}</ul>` : '';
  const body = `<h1>${escapeHtml(oneLine(task ?? 'Session', 140))}</h1>
<p><strong>${capitalise(OUTCOME_NAMES[outcome])}</strong> · ${escapeHtml([agent, date?.slice(0, 16).replace('T', ' ').concat(' UTC')].filter(Boolean).join(' · '))}<br>
${describeTotals(analysis)}${thought_classification.length ? `<br><span class="quiet">Thoughts: ${describeThoughts(analysis)}</span>` : ''}</p>
${list('Failures and their fixes', failure_chains.map(chainItem))}
${list(
  'Waste',
  efficiency_issues.map(
    ({ issue, better_approach }) => `${escapeHtml(issue)}. <span class="quiet">${escapeHtml(better_approach)}.</span>`,
  ),
)}
<h2>Timeline</h2>${timeline(analysis, path !== undefined)}`;
  return inertPage('Session', STYLE, body);
}

function chainItem({
  symptom_step,
  repeated_at,
  symptom,
  root_cause,
  root_cause_step,
  proximate_cause,
  proximate_cause_step = 0,
  recovery_step,
  recovery_method,
}: Chain): string {
  const cause = `${proseHtml(root_cause)}${root_cause_step === symptom_step ? '' : ` It goes back to ${link(root_cause_step)}.`}`;
  const fix = recovery_step
    ? `Fixed at ${link(recovery_step)}. ${proseHtml(recovery_method ?? '')}`
    : 'No fix was seen.';
  return `Failed at ${[symptom_step, ...repeated_at].map(link).join(', ')}: <code>${escapeHtml(symptom)}</code><br>${proximate_cause ? `Led to by ${link(proximate_cause_step)}: ${proseHtml(proximate_cause)}<br>` : ''}${cause}<br>${fix}`;
}

function timeline(
  { raw_steps, failure_chains, subtask_phases, thought_classification }: Analysis,
  hasFile: boolean,
): string {
  const links = new Map<number, string[]>();
  const note = (index: number, html: string): unknown => links.set(index, [...(links.get(index) ?? []), html]);
  for (const { symptom_step, repeated_at, root_cause_step, recovery_step } of failure_chains) {
    for (const index of [symptom_step, ...repeated_at])
      note(index, recovery_step ? `↓ Fixed at ${link(recovery_step)}` : 'No fix was seen');
    if (recovery_step) note(recovery_step, `↑ Fixes ${link(symptom_step)}`);
    if (root_cause_step !== symptom_step) note(root_cause_step, `↓ Led to the failure at ${link(symptom_step)}`);
  }
  const fixes = new Set(failure_chains.map(({ recovery_step }) => recovery_step));
  const thoughts = new Map(thought_classification.map(({ step, type }) => [step, type.replace('_', '-')]));
  const phases = new Map(subtask_phases.map((phase) => [phase.steps[0], phase]));
  const steps =
    raw_steps.length > MAX_STEPS
      ? raw_steps.filter(({ index, type }) => type === 'prompt' || links.has(index)).slice(0, MAX_STEPS)
      : raw_steps;

  const row = (step: Step): string => {
    const { index, line, type, outcome, output, content } = step;
    const phase = phases.get(index);
    const kind =
      outcome && outcome !== 'succeeded' && outcome !== 'unknown'
        ? outcome
        : fixes.has(index)
          ? 'fix'
          : (thoughts.get(index) ?? type);
    const number = hasFile
      ? `<a href="command:trajectoryTips.revealLine?${line}" title="Open line ${line} of the transcript" aria-label="Step ${index}: open line ${line} of the transcript">${index}</a>`
      : index;
    const body = outcome
      ? `<code class="call">${escapeHtml(oneLine(content, 400))}</code>${output ? `<pre tabindex="0">${escapeHtml(output)}</pre>` : ''}`
      : proseHtml(type === 'prompt' ? content : oneLine(content, 400));
    return `${phase ? `<h3>${escapeHtml(capitalise(phase.phase))} <span class="quiet">${describeSteps(phase.steps)}</span></h3>` : ''}
<div class="step ${kind}" id="step-${index}"><span class="number">${number}</span><span class="kind">${kind}</span><div class="body">${body}${links.has(index) ? `<span class="links">${links.get(index)?.join(' · ')}</span>` : ''}</div></div>`;
  };
  const left = raw_steps.length - steps.length;
  return `${left ? `<p class="quiet">This session is long, so ${count(left, 'step')} that went smoothly are left out.</p>` : ''}${steps.map(row).join('')}`;
}
