// What the commands that learn have in common.
import { describeBlindAgents, describeFailure, describeLearnt, describeRead } from '../core/project/describe';
import { allowAgentFolders, describeFound, mayReadAgentFolders, searchAgentFolders } from '../core/project/discover';
import { misleadingInstructions } from '../core/project/instructionFiles';
import { learn, type LearnReport } from '../core/project/learn';
import type { Project } from '../core/project/project';
import { sectionLines } from '../core/project/section';
import type { RecurringFailure } from '../core/project/sessions';
import { count } from '../core/text/phrases';
import type { Input } from '../core/transcripts/source';
import { confirm } from './input';
import { shortPath, warn, withProgress } from './output';

export interface LearnFlags {
  section?: string;
  domain?: string;
  dryRun?: boolean;
}

export function learnFrom(
  project: Project,
  inputs: Input[],
  { section, domain, dryRun }: LearnFlags,
): Promise<LearnReport> {
  const lines = section === undefined ? undefined : (input: Input) => sectionLines(input, section);
  return withProgress((onProgress) => learn(project, inputs, { asked: true, domain, dryRun, lines, onProgress }));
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
    ...skipped.map(({ content, reason }) => `  - ${content} (left out: ${reason})`),
    ...misleading.map(({ path, line, message }) => `${shortPath(path)}:${line}: ${message}`),
    ...(first && (noTips || report.sessions > 1)
      ? [report.sessions > 1 ? 'What keeps failing:' : 'What failed:', ...failureLines(failures)]
      : []),
    ...(first && noTips
      ? [`To write a tip that starts from one: tips add --failure ${first.evidence.id.slice(0, 8)} --step "what works"`]
      : []),
    describeBlindAgents(report),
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
