// One tip file from the two versions that git could not merge. The driver and the repair of markers both end here.
import type { Tip } from '../../tips/tip';
import { commentsIn, editTip, parseTip } from '../../tips/yamlFormat';
import type { Versions } from './markers';
import { changesBetween, teamTip, type TeamTip } from './teamTip';
import { mergeThreeWay } from './threeWay';

/** Undefined where a side is not a tip that this release can read. Both sides' comments are kept. */
export function mergeTexts(texts: Versions, read: (tip: Tip) => TeamTip = teamTip): string | undefined {
  const [base, ours, theirs] = [texts.base, texts.ours, texts.theirs].map((text) => parseTip(text).tip);
  if (!ours || !theirs) return undefined;
  const merged = mergeThreeWay(base && read(base), read(ours), read(theirs));
  const known = new Set([texts.base, texts.ours].flatMap(commentsIn));
  const added = commentsIn(texts.theirs).filter((comment) => !known.has(comment));
  // Where only they have touched the comments, their file has each one in its place.
  const onlyTheirs = commentsIn(texts.ours).join() === commentsIn(texts.base).join();
  if (added.length && onlyTheirs) return editTip(texts.theirs, changesBetween(theirs, merged));
  const lineEnd = texts.ours.includes('\r\n') ? '\r\n' : '\n';
  return editTip(texts.ours, changesBetween(ours, merged)) + added.map((comment) => comment + lineEnd).join('');
}
