// What became of a tip in the calls after it was given, as far as rules can tell.
import type { Tip } from '../tips/tip';
import { HORIZON } from './predictors/predictor';
import { phrasesOf, quoting } from './quotes';
import type { Played } from './trail';
import { adviceMatches, approachOf, explains, fires, forbids, showsError, signaturesIn, symptomOf } from './triggers';

export interface Aftermath {
  /** Undefined where rules can't tell. */
  cameUp?: boolean;
  followed?: boolean;
  recurred: boolean;
  /** It was followed, and the advised command failed, or the mistake came all the same. */
  inVain?: boolean;
  lostCalls: number;
  lostTokens: number;
}

/** Gives a test for the mistake that this tip is about. */
export function mistakeTest(tip: Tip): (call: Played) => boolean {
  const [cited, symptom, forbidden] = [new Set(tip.evidence.map(({ id }) => id)), symptomOf(tip), forbids(tip)];
  return ({ evidence = '', failure, move }) => {
    if (!failure || cited.has(evidence)) return failure !== undefined;
    if (!symptom)
      return (
        quoting(
          Buffer.from(phrasesOf(tip)),
          failure.error,
          move.stages.map(({ program }) => program),
        ).length > 0
      );
    const signatures = signaturesIn(failure.error);
    if (symptom.match.error) return explains(symptom, move, signatures);
    return (
      fires(symptom.match, move) &&
      (symptom.errors.length ? showsError(symptom, signatures) : forbidden || failure.mistake)
    );
  };
}

export function aftermathOf(tip: Tip, calls: Played[]): Aftermath {
  const [isMistake, advice, approach, forbidden] = [
    mistakeTest(tip),
    adviceMatches(tip),
    approachOf(tip),
    forbids(tip),
  ];
  const trigger = symptomOf(tip)?.match;
  const mistakes = calls.filter(isMistake);
  const lost = (field: 'lostCalls' | 'lostTokens'): number =>
    mistakes.reduce((sum, { failure }) => sum + (failure?.[field] ?? 0), 0);
  const found = { recurred: mistakes.length > 0, lostCalls: lost('lostCalls'), lostTokens: lost('lostTokens') };
  const heeds = ({ move }: Played): boolean => advice.some((match) => fires(match, move));
  const approaches = ({ move }: Played): boolean => approach !== undefined && fires(approach, move);

  // Where a tip only adds a step before a command, that step by itself is no occasion.
  const needsApproach = approach !== undefined && !forbidden;
  const first = calls.findIndex((call) => isMistake(call) || heeds(call) || approaches(call));
  const call = calls[first];
  if (!call || (needsApproach && !found.recurred && !calls.some(approaches)))
    return { ...found, cameUp: approach || !calls.length ? false : undefined };
  const offends = trigger !== undefined && fires(trigger, call.move);
  if (heeds(call) && !(forbidden && offends)) {
    const retry = forbidden
      ? undefined
      : calls.slice(first, first + HORIZON).find((each) => isMistake(each) || approaches(each));
    return {
      ...found,
      cameUp: true,
      followed: true,
      inVain: Boolean(call.failure?.mistake) || (retry !== undefined && isMistake(retry)),
    };
  }
  // With no command to look for and none to avoid, only a reader can say whether the advice was taken.
  const followed = forbidden ? !offends && !isMistake(call) : advice.length ? false : undefined;
  return { ...found, cameUp: true, followed };
}
