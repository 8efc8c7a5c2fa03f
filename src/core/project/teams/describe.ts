// Merges and conflicts as text. It loads none of the merging, so the extension host can use it too.
import { oneLine } from '../../text/phrases';
import { describeEffectiveness } from '../../tips/effectiveness';
import { describeScope } from '../../tips/scope';
import { describeEvidence } from '../learning/describe';
import type { Conflict } from './conflicts';
import type { MergeReport } from './report';
import type { TeamTip } from './teamTip';

export function changeLines({ changes }: MergeReport): string[] {
  return changes.flatMap(({ kind, id, content, notes }) => [
    `${kind.padEnd(11)}${id}: ${oneLine(content, 200)}`,
    ...notes.map((note) => `${' '.repeat(13)}${note}`),
  ]);
}

/** The two sides, a row for each thing that either has. */
export function rowsOf({ sides }: Conflict): [name: string, left: string, right: string][] {
  const rows: Record<string, (tip: TeamTip) => string> = {
    Tip: ({ id }) => id,
    Says: ({ content }) => content,
    'Apply when': ({ trigger }) => trigger,
    Steps: ({ steps }) => steps.map((step, i) => `${i + 1}. ${step}`).join('\n'),
    Avoid: ({ negative_example }) => negative_example,
    'Only for': describeScope,
    Evidence: describeEvidence,
    'Last seen': ({ evidence }) => evidence.at(-1)?.date.slice(0, 10) ?? '',
    Feedback: ({ effectiveness }) => describeEffectiveness(effectiveness),
  };
  return Object.entries(rows)
    .map(([name, text]): [string, string, string] => [name, text(sides[0]), text(sides[1])])
    .filter(([, left, right]) => left || right);
}
