import { findingsOf, healthOf } from '../../core/project/curation/health';
import { count, oneLine } from '../../core/text/phrases';
import { printJson, printLines, shortPath } from '../output';
import { here, modelsFor } from '../store';

export async function run(options: { json?: boolean }): Promise<void> {
  const project = here();
  const health = await healthOf(project, modelsFor(project));
  if (options.json) return printJson(health);
  printLines([
    `${count(health.total, 'tip')}, ${health.withFeedback} with feedback.`,
    ...(health.duplicates ? [`"tips consolidate" would merge away ${count(health.duplicates, 'duplicate')}.`] : []),
    ...findingsOf(health).flatMap(([title, findings]) => [
      '',
      `${title}:`,
      ...findings.map(
        ({ about, text }) =>
          `  ${typeof about === 'string' ? about : `${shortPath(about.path)}:${about.line}`}  ${oneLine(text)}`,
      ),
    ]),
  ]);
}
