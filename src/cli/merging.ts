import type { MergeReport } from '../core/project/teams/report';
import { count } from '../core/text/phrases';

export function contestedLine({ contested }: MergeReport): string | false {
  return contested > 0 && `"tips conflicts" shows the ${count(contested, 'tip')} held for you to choose between.`;
}
