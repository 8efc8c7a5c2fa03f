import { OUTCOME_NAMES } from '../../core/project/learning/describe';
import { loadHistory } from '../../core/project/sessions/history';
import { failuresIn, listSessions } from '../../core/project/sessions/sessions';
import { count, oneLine } from '../../core/text/phrases';
import { failureLines } from '../learning';
import { printJson, printLines, shortPath } from '../output';
import { here, loadTips } from '../store';

export async function run(options: { failures?: boolean; json?: boolean }): Promise<void> {
  const project = here();
  if (options.failures) {
    const failures = failuresIn(loadHistory(project));
    return options.json ? printJson(failures) : printLines([...failureLines(failures), `Total: ${failures.length}`]);
  }
  const sessions = listSessions(
    loadHistory(project),
    (await loadTips(project)).tips.map(({ tip }) => tip),
  );
  if (options.json) return printJson(sessions);
  const lines = sessions.flatMap(({ date, agent, task, outcome, tally, tips, path }) => [
    `${date.slice(0, 10)} ${agent}: ${oneLine(task ?? '(no task)', 80)}`,
    `  ${OUTCOME_NAMES[outcome]}, ${tally.failed} of ${count(tally.calls, 'call')} failed, ${count(tips.length, 'tip')}`,
    `  ${shortPath(path)}`,
  ]);
  printLines([...lines, `Total: ${sessions.length}`]);
}
