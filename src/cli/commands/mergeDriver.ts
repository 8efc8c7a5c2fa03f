import { isNote, joinNote, mergeNotes } from '../../core/notes/noteFile';
import { mergeTexts } from '../../core/project/teams/mergeTexts';
import { readUtf8, writeAtomically } from '../../core/system/files';
import { Problem } from '../../core/text/problem';

/** Git takes the result from `ours`. After an error that file is untouched, and git's own merge is tried. */
export function run(base: string, ours: string, theirs: string): void {
  const texts = { base: readUtf8(base), ours: readUtf8(ours), theirs: readUtf8(theirs) };
  const merged = isNote(texts.ours) && isNote(texts.theirs) ? joinNote(mergeNotes(texts)) : mergeTexts(texts);
  if (merged === undefined)
    throw new Problem('One side is not a tip or a note that this release can read, so it is merged as text.');
  writeAtomically(ours, merged, { flush: false });
}
