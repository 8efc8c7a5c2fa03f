// A block for no task in particular, to stand in a file that an agent reads at every start.
import { fillBlock, renderBlock } from '../../recall/block';
import { likelyToRecur } from '../../recall/briefing';
import { tokenCounter } from '../../recall/tokens';
import { Problem } from '../../text/problem';
import { PRIORITIES, type Tip } from '../../tips/tip';
import type { Catalog, Listed } from '../store/catalog';
import { deliverable } from '../delivery/compile';
import { outdatedCheck } from '../store/outdated';
import type { Project } from '../project';

/** Bulk advice is known to do harm, whatever the budget allows. */
const MAX_SUGGESTED = 12;

/** The mistakes likeliest to recur, and then the other tips by priority. */
export function suggestedTips(project: Project, catalog: Catalog): Tip[] {
  const [now, lost] = [new Date(), outdatedCheck(project)];
  const tips = deliverable(catalog.tips, now)
    .filter(({ summary, tip, personal }) => !lost(summary.cites) && !personal && !('scope' in tip))
    .map(({ tip }) => tip);
  const byPriority = PRIORITIES.flatMap((level) => tips.filter(({ priority }) => priority === level));
  return [...new Set([...likelyToRecur(tips, now), ...byPriority])].slice(0, MAX_SUGGESTED);
}

/** Of the chosen tips, or else the suggested ones. */
export async function standingBlock(
  project: Project,
  catalog: Catalog,
  chosen: Listed[],
  budget: number,
): Promise<{ text: string; tokens: number; tips: string[]; left: string[] }> {
  const unfit = chosen.find(({ summary }) => summary.status !== 'active')?.summary;
  if (unfit) throw new Problem(`${unfit.id} is ${unfit.status}, so it is not given to agents.`);
  const tips = chosen.length ? [...new Set(chosen.map(({ tip }) => tip))] : suggestedTips(project, catalog);
  const [now, countTokens] = [new Date(), await tokenCounter()];
  // A comment in a tip could end the block in the file, or hide the rest of it from the model.
  const inert = (text: string): string => text.replaceAll('<!--', '<! --');
  const entries = fillBlock(tips, [], budget, (piece) => countTokens(inert(piece)), now);
  const text = inert(renderBlock(entries, now));
  const ids = entries.map(({ tip }) => tip.id);
  return {
    text,
    tokens: countTokens(text),
    tips: ids,
    left: tips.map(({ id }) => id).filter((id) => !ids.includes(id)),
  };
}
