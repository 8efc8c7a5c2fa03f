// What the commands that learn have in common.
import {
  describeBlindAgents,
  describeFailure,
  describeLearnt,
  describeModel,
  describeRead,
} from '../core/project/learning/describe';
import {
  allowAgentFolders,
  describeFound,
  mayReadAgentFolders,
  searchAgentFolders,
} from '../core/project/learning/discover';
import { misleadingInstructions } from '../core/project/learning/instructionFiles';
import { learn } from '../core/project/learning/learn';
import type { LearnReport } from '../core/project/learning/learnReport';
import type { Project } from '../core/project/project';
import { sectionLines } from '../core/project/learning/section';
import type { RecurringFailure } from '../core/project/sessions/sessions';
import { count } from '../core/text/phrases';
import type { Input } from '../core/transcripts/source';
import { confirm } from './input';
import { shortPath, warn, withProgress } from './output';
import { modelsFor } from './store';

export interface LearnFlags {
  section?: string;
  domain?: string;
  dryRun?: boolean;
  model?: boolean;
  analyze?: boolean;
  verbose?: boolean;
}

/** From here on, reading takes long enough for the optimiser to compete with it for the processor. */
const MANY_INPUTS = 20;

/** V8's defaults suit a server that runs for hours. These take about a tenth off an import of a few seconds. */
async function tuneForImport(): Promise<void> {
  const { setFlagsFromString } = await import('node:v8');
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=150');
  setFlagsFromString('--semi-space-growth-factor=16');
}

export async function learnFrom(
  project: Project,
  inputs: Input[],
  flags: LearnFlags,
  { again = false } = {},
): Promise<LearnReport> {
  const { section, domain, dryRun, analyze, verbose } = flags;
  if (inputs.length >= MANY_INPUTS) await tuneForImport();
  const lines = section === undefined ? undefined : (input: Input) => sectionLines(input, section);
  const model = { again, analyze, onNote: verbose || process.env.TIPS_DEBUG ? warn : undefined };
  return withProgress((onProgress) =>
    learn(project, inputs, {
      asked: true,
      domain,
      dryRun,
      lines,
      models: modelsFor(project, flags),
      model,
      onProgress,
    }),
  );
}

/** A fault of the provider is an error, though the rules' tips have been saved. */
export function warnOfModelFault(report: LearnReport): void {
  if (!report.model?.error) return;
  warn(`Error: ${describeModel(report)}`);
  process.exitCode = 1;
}

export function warnOfUnreadable({ unreadable }: LearnReport): void {
  warn(...unreadable.map(({ name, cause }) => `Warning: Skipping ${shortPath(name)}: ${cause}.`));
}

export function failureLines(failures: RecurringFailure[]): string[] {
  return failures.map(
    (failure) =>
      `  ${failure.evidence.id.slice(0, 8)}  ${failure.count}× in ${count(failure.sessions, 'session')}  ${describeFailure(failure)}`,
  );
}

export function tipLines({ created, strengthened }: LearnReport): string[] {
  return [
    ...created.map(
      ({ id, status, content }) => `  + ${content} (${id || 'not saved'}${status === 'held' ? ', held' : ''})`,
    ),
    ...strengthened.map(
      ({ id, evidence, content }) => `  ↑ ${content} (${id}, seen ${count(evidence.length, 'time')})`,
    ),
  ];
}

/** What was read, what came of it, and what failed. */
export function summaryLines(project: Project, report: LearnReport, tips: string[] = tipLines(report)): string[] {
  const { created, strengthened, known, skipped, failures } = report;
  const [first] = failures;
  const noTips = !created.length && !strengthened.length && !known.length;
  const misleading = misleadingInstructions(project, [...created, ...strengthened, ...known]);
  return [
    `${describeRead(report)} ${describeLearnt(report)}`.trim(),
    ...tips,
    ...(report.superseded ?? []).map(({ id, because }) => `  × ${id} is out of use: ${because}.`),
    ...skipped.map(({ content, reason }) => `  - ${content} (left out: ${reason})`),
    ...misleading.map(({ path, line, message }) => `${shortPath(path)}:${line}: ${message}`),
    ...(first && (noTips || report.sessions > 1)
      ? [report.sessions > 1 ? 'What keeps failing:' : 'What failed:', ...failureLines(failures)]
      : []),
    ...(first && noTips
      ? [`To write a tip that starts from one: tips add --failure ${first.evidence.id.slice(0, 8)} --step "what works"`]
      : []),
    describeBlindAgents(report),
    report.model?.error ? '' : describeModel(report),
    noTips && report.sessions && !report.model
      ? 'A model can also learn from corrections and successes: see "tips model".'
      : '',
  ].filter(Boolean);
}

/** Asks once whether the agents' own folders may be read. */
export async function settleConsent(project: Project, yes: boolean | undefined): Promise<void> {
  const known = mayReadAgentFolders(project);
  if (yes && !known) return allowAgentFolders(project, true);
  if (known !== undefined || !process.stdin.isTTY) return;
  const { found } = await searchAgentFolders(project);
  const answer = found.length ? await confirm(`${describeFound(found)} Learn from them?`) : undefined;
  if (answer !== undefined) allowAgentFolders(project, answer);
}
