// A tip file that git left with conflict markers.
import { dirname, relative, sep } from 'node:path';
import { isExpected } from '../../text/problem';
import { readTipText } from '../../tips/files';
import { countsFrom, namedTallies } from '../../tips/tallies';
import type { Tip } from '../../tips/tip';
import type { Machine } from '../../transcripts/discovery';
import { checkoutAt } from '../repository';
import { git } from './git';
import { hasMarkers, sidesOf } from './markers';
import { teamTip, type TeamTip } from './teamTip';

export interface Repair {
  /** The file as it was found. */
  marked: string;
  text: string;
  tip: Tip;
  /** False where git no longer had the versions, so that feedback from an older release may be counted too low. */
  exact: boolean;
}

/** Outside the markers git has already mixed the two sides' totals, so only the named parts can be believed. */
function byItsTallies(stored: Tip): TeamTip {
  const tip = teamTip(stored);
  return tip.tallies ? { ...tip, ...countsFrom(namedTallies(tip), tip.id, [tip]) } : tip;
}

function markedText(path: string): string | undefined {
  try {
    const text = readTipText(path);
    return hasMarkers(text) ? text : undefined;
  } catch (error) {
    if (isExpected(error)) return undefined;
    throw error;
  }
}

/** Undefined for a file with no markers, or one whose sides are not both tips. Nothing is written. */
export async function repairConflict(path: string, { home, env }: Machine): Promise<Repair | undefined> {
  const marked = markedText(path);
  if (!marked) return undefined;
  const [{ mergeTexts }, { parseTip }] = await Promise.all([import('./mergeTexts'), import('../../tips/yamlFormat')]);
  const { top, common } = checkoutAt(dirname(path), home);
  const name = relative(top, path).replaceAll(sep, '/');
  const [base = '', ours, theirs] = [1, 2, 3].map(
    (stage) => common && git(top, env, 'cat-file', 'blob', `:${stage}:${name}`),
  );
  const fromGit = ours && theirs ? mergeTexts({ base, ours, theirs }) : undefined;
  const sides = sidesOf(marked);
  const text = fromGit ?? (sides && mergeTexts(sides, byItsTallies));
  const tip = text && parseTip(text).tip;
  return tip ? { marked, text, tip, exact: Boolean(fromGit) || 'tallies' in tip } : undefined;
}
