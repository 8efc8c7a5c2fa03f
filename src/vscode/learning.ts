// How the editor tells what came of learning.
import { basename } from 'node:path';
import {
  describeBlindAgents,
  describeFailure,
  describeLearnt,
  describeModel,
  describeRead,
} from '../core/project/learning/describe';
import { count } from '../core/text/phrases';
import { runCommand } from './commands';
import { inform, log, warn } from './messages';
import type { OpenProject } from './projects';
import type { LearnReport } from '../core/project/learning/learnReport';

export function logReport(report: LearnReport): void {
  for (const { name, cause } of report.unreadable) log.warn(`Skipped ${name}: ${cause}.`);
  for (const { id, content } of report.created) log.info(`Learnt ${id}: ${content}`);
  if (describeModel(report)) log.info(describeModel(report));
  for (const { id } of report.strengthened) log.info(`More evidence for ${id}`);
}

export function showReport(open: OpenProject, report: LearnReport): void {
  const { created, strengthened, known, failures, unreadable, sessions } = report;
  logReport(report);
  const [bad] = unreadable;
  const skipped =
    bad &&
    `${basename(bad.name)} was skipped: ${bad.cause}.${unreadable.length > 1 ? ` So ${unreadable.length > 2 ? 'were' : 'was'} ${count(unreadable.length - 1, 'other file')}.` : ''}`;
  const showLog = unreadable.length > 1 && { 'Show Log': () => log.show() };
  if (!sessions) return warn(skipped ?? 'No transcript was found there.', { ...showLog });

  const anyTips = created.length + strengthened.length + known.length > 0;
  const [failure] = failures;
  const worst =
    failure &&
    (!anyTips || failure.sessions > 1) &&
    `${failure.sessions > 1 ? `Most repeated, in ${failure.sessions} sessions` : 'What failed'}: ${describeFailure(failure)}`;
  (report.model?.error ? warn : inform)(
    [describeRead(report), describeLearnt(report), skipped, describeBlindAgents(report), describeModel(report), worst]
      .filter(Boolean)
      .join(' '),
    {
      ...(anyTips && { 'Show Tips': () => runCommand('tips.focus') }),
      ...(!anyTips &&
        failure && { 'Write a Tip from This Failure': () => runCommand('newTipFromFailure', { open, failure }) }),
      ...(!anyTips && !failure && { 'New Tip': () => runCommand('newTip') }),
      ...(sessions > 1 && failure && { 'What Keeps Failing': () => runCommand('sessions.focus') }),
      ...(!anyTips && !report.model && { 'Set Up Model': () => runCommand('setUpModel') }),
      ...showLog,
    },
  );
}
