import type { Draft } from '../tips/tip';
import type { Call, Message } from '../transcripts/session';
import type { Moment } from './moment';

/** What a rule saw, as plain strings: it is stored until enough sessions agree. */
export type Facts = Record<string, string | undefined>;

export interface Spotted<F extends Facts = Facts> {
  /** Equal for every sighting of the same lesson. */
  lesson: string;
  facts: F;
  /** In how many sessions it must be seen. One is enough where the error names its culprit. */
  needs: number;
  /** Equal for sightings that were put right in the same way. Only those count toward each other's `needs`. */
  fix?: string;
  /** The failing way of calling (see `formsOf`). If it works later, the lesson no longer holds. */
  form?: string;
  /** Why the tip must wait for a person. */
  hold?: string;
}

export interface Rule<F extends Facts = Facts, S extends Call | Message = Call> {
  name: string;
  /** Set where the rule infers a fix from what came next: then many different fixes mean that none is known. */
  guessesFix?: true;
  spot(moment: Moment<S>): Spotted<F> | Spotted<F>[] | undefined;
  /** Words the tip, from the best sighting and, where it helps, all of them. */
  write(facts: F, all: F[]): Draft;
}
