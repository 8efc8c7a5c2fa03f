// Whether two tips say the same or the opposite, surely enough to act on with no person ticking each pair. So one may
// add words to the other, but neither may change any.
import { particularsOf, relationOf, wordLikeness, type Profile } from '../../recall/likeness';
import { same } from './teamTip';

/** As for `consolidate`. */
export const SAME_WORDS = 0.85;
/** The likeness at which the learner, too, holds a tip that opposes another. */
export const OPPOSED_WORDS = 0.8;

function onlyAdds(a: Profile, b: Profile): boolean {
  const within = (one: Profile, other: Profile): boolean =>
    [...one.weights.keys()].every((term) => other.weights.has(term));
  return within(a, b) || within(b, a);
}

export function saySame(a: Profile, b: Profile): boolean {
  return (
    onlyAdds(a, b) &&
    wordLikeness(a, b) >= SAME_WORDS &&
    same(particularsOf(a).sort(), particularsOf(b).sort()) &&
    relationOf(a, b) === 'same'
  );
}

export function sayOpposite(a: Profile, b: Profile): boolean {
  return onlyAdds(a, b) && wordLikeness(a, b) >= OPPOSED_WORDS && relationOf(a, b) === 'conflict';
}
