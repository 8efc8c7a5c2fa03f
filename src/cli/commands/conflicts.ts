import { CHOICES, listConflicts, resolveConflict, type Conflict } from '../../core/project/teams/conflicts';
import { rowsOf } from '../../core/project/teams/describe';
import { Problem } from '../../core/text/problem';
import { print, printJson, printLines } from '../output';
import { here, oneOf } from '../store';

const NAME_WIDTH = 12;
const GUTTER = ' │ ';

function wrapped(text: string, width: number): string[] {
  const line = new RegExp(String.raw`\S.{0,${width - 1}}(?=\s|$)|\S{${width}}`, 'gu');
  return text.match(line) ?? [''];
}

function sideBySide(conflict: Conflict): string[] {
  const width = Math.max(20, (Math.min(process.stdout.columns || 100, 160) - NAME_WIDTH - GUTTER.length) >> 1);
  const rows = [[`${conflict.id}`, 'LEFT', 'RIGHT'] as const, ...rowsOf(conflict)];
  return rows.flatMap(([name, ...texts]) => {
    const [left = [], right = []] = texts.map((text) => wrapped(text, width));
    return Array.from({ length: Math.max(left.length, right.length) }, (_, i) =>
      `${(i ? '' : name).padEnd(NAME_WIDTH)}${(left[i] ?? '').padEnd(width)}${GUTTER}${right[i] ?? ''}`.trimEnd(),
    );
  });
}

export async function run(
  id: string | undefined,
  keep: string | undefined,
  options: { json?: boolean },
): Promise<void> {
  const project = here();
  const choice = keep === undefined ? undefined : oneOf('What to keep', CHOICES, keep);
  if (id && choice) {
    await resolveConflict(project, id, choice);
    return options.json
      ? printJson({ id, kept: choice })
      : print(`Kept ${choice === 'both' ? choice : `the ${choice}`}.`);
  }
  const conflicts = (await listConflicts(project)).filter((conflict) => !id || conflict.id === id);
  if (id && !conflicts.length) throw new Problem(`There is no conflict ${id}.`);
  if (options.json) return printJson(conflicts);
  if (!conflicts.length) return print('No tip is waiting for a choice. "tips merge" looks for new contradictions.');
  printLines([
    ...conflicts.flatMap((conflict) => [...sideBySide(conflict), '']),
    `To choose: tips conflicts ${conflicts[0]?.id} left|right|both`,
    'If each holds somewhere: tips scope TIP --platform NAME, or --agent NAME',
  ]);
}
