import { findTip } from '../../core/project/store/catalog';
import { describeEvidence } from '../../core/project/learning/describe';
import { describeConfidence } from '../../core/tips/confidence';
import { print, printJson, shortPath } from '../output';
import { loadTips, tipJson, tipText } from '../store';

export async function run(id: string, options: { json?: boolean }): Promise<void> {
  const listed = findTip(await loadTips(), id);
  if (options.json) return printJson(tipJson(listed));
  const { tip, path, shared } = listed;
  print(
    tipText(tip).trimEnd(),
    tip.purpose !== '' && `  purpose: ${tip.purpose}`,
    `  file: ${shortPath(path)} (${shared ? 'shared' : listed.personal ? 'personal' : 'local'})`,
    `  confidence: ${describeConfidence(tip, new Date())}`,
    `  evidence: ${describeEvidence(tip)}`,
    ...tip.evidence.map(
      ({ date, session, step, excerpt }) => `    ${date.slice(0, 10)} ${session} step ${step}: ${excerpt}`,
    ),
  );
}
