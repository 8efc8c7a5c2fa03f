import { mergeTexts } from '../../core/project/teams/mergeTexts';
import { readUtf8, writeAtomically } from '../../core/system/files';
import { Problem } from '../../core/text/problem';

/** Git takes the result from `ours`. After an error that file is untouched, and git's own merge is tried. */
export function run(base: string, ours: string, theirs: string): void {
  const merged = mergeTexts({ base: readUtf8(base), ours: readUtf8(ours), theirs: readUtf8(theirs) });
  if (merged === undefined)
    throw new Problem('One side is not a tip that this release can read, so it is merged as text.');
  writeAtomically(ours, merged, { flush: false });
}
