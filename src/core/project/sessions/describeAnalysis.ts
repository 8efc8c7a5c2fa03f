// The sentences in which both the editor and the terminal report an analysis.
import type { Analysis } from '../../learning/analysis/analyze';
import { commonestFirst } from '../../text/collections';
import { count } from '../../text/phrases';

export function describeTotals({ totals, outcome }: Analysis): string {
  const calls = `${count(totals.steps, 'step')}, ${count(totals.tool_calls, 'call')}`;
  if (outcome === 'unknown') return `${calls}.${totals.tool_calls ? ' This transcript records no results.' : ''}`;
  const waste = totals.wasted_calls
    ? `; ${totals.wasted_calls} wasted, about ${count(totals.wasted_tokens, 'token')}`
    : '';
  return `${calls}, ${totals.failed_calls || 'none'} failed${waste}.`;
}

export function describeThoughts({ thought_classification }: Analysis): string {
  return commonestFirst(thought_classification, ({ type }) => type)
    .map((group) => `${group.length} ${group[0].type.replace('_', '-')}`)
    .join(', ');
}

export function describeSteps(steps: number[]): string {
  return steps.length > 1 ? `steps ${steps[0]}–${steps.at(-1)}` : `step ${steps[0]}`;
}
