// Which tips an agent gets at each moment of its session. A live hook and a replay of the past both ask here.
import type { Occasion } from '../../evidence/deliveries';
import type { Forecast } from '../../foresight/forecast';
import type { Move } from '../../foresight/move';
import { quoting } from '../../foresight/quotes';
import { explains, fires, signaturesIn } from '../../foresight/triggers';
import { fillBlock, piecesOf, renderBlock, sizeOfBlock, type Entry } from '../../recall/block';
import { errorLine } from '../../text/errors';
import { isUnder } from '../../text/paths';
import { doesWork } from '../../text/shell';
import type { Card, Playbook } from './playbook';

export interface Situation {
  playbook: Playbook;
  /** The fingerprints of the tips that this context has had. */
  given: Set<string>;
  /** The tokens that this session has had, besides its briefings. */
  spent: number;
  /** False for a tip that has been changed, dismissed or outdated since the playbook was made. */
  isCurrent(card: Card): boolean;
  /** Of the tips that are due, those that an experiment lets through. */
  admit?(cards: Card[], occasion: Occasion): Card[];
  now: Date;
}

export interface Offer {
  occasion: Occasion;
  entries: Entry[];
  text: string;
  tokens: number;
}

/** The most tokens and tips for each occasion, and the share of the session's budget that it may draw on. */
const LIMITS: Record<
  Exclude<Occasion, 'mcp' | 'notice'>,
  { tokens: number; tips: number; share: number; brief?: true }
> = {
  briefing: { tokens: 300, tips: 6, share: Infinity },
  error: { tokens: 300, tips: 2, share: 1 },
  // A guess must leave room for the tips on errors that really happen.
  prompt: { tokens: 400, tips: 3, share: 2 / 3 },
  prediction: { tokens: 150, tips: 2, share: 2 / 3, brief: true },
  guard: { tokens: 600, tips: 1, share: Infinity },
  path: { tokens: 150, tips: 2, share: 2 / 3, brief: true },
};

/** The block for the first of these cards that the context lacks and the budget allows. */
export function offer(situation: Situation, occasion: keyof typeof LIMITS, positions: number[]): Offer | undefined {
  if (!positions.length) return undefined;
  const { playbook, given, spent, now } = situation;
  const limits = LIMITS[occasion];
  const cards: Card[] = [];
  for (const position of new Set(positions)) {
    if (cards.length === limits.tips) break;
    const card = playbook.card(position);
    if (!given.has(card.tip.fingerprint) && situation.isCurrent(card)) cards.push(card);
  }
  if (!cards.length) return undefined;
  const sizes = new Map(cards.flatMap(({ tip, tokens }) => piecesOf([tip], now).map((piece, i) => [piece, tokens[i]])));
  const countTokens = (piece: string): number => sizes.get(piece) ?? piece.length;
  const tips = cards.map(({ tip }) => tip);
  const left = limits.share === Infinity ? Infinity : limits.share * playbook.part('head').budget - spent;
  const budget = Math.min(limits.tokens, left);
  const filled =
    occasion === 'briefing'
      ? fillBlock(tips, [], budget, countTokens, now)
      : fillBlock([], tips, budget, countTokens, now);
  // No other tip takes the room of a withheld one, so that what each gets does not depend on the others' luck.
  const due = cards.filter((card) => filled.some(({ tip }) => tip === card.tip));
  const entries = (situation.admit?.(due, occasion) ?? due)
    .flatMap((card) => filled.filter(({ tip }) => tip === card.tip))
    // A line is never longer than the full form, so these fit too.
    .map((entry): Entry => (limits.brief ? { ...entry, form: 'line' } : entry));
  if (!entries.length) return undefined;
  return { occasion, entries, text: renderBlock(entries, now), tokens: sizeOfBlock(entries, countTokens, now) };
}

/** The briefing's candidates that no predictor can be left to deliver. */
export function cannotWait({ playbook }: Situation, { unheralded }: Forecast): number[] {
  return playbook.part('briefing').filter((position) => {
    const { priority, fingerprint } = playbook.card(position).tip;
    return priority === 'critical' || unheralded.includes(fingerprint);
  });
}

export function briefing(situation: Situation, forecast: Forecast): Offer | undefined {
  return offer(situation, 'briefing', [...cannotWait(situation, forecast), ...situation.playbook.part('briefing')]);
}

/** A tip whose trigger fits the call, or else one that quotes the error. */
export function forError(
  situation: Situation,
  move: Move,
  output: string,
  error = errorLine(output),
): Offer | undefined {
  const { playbook } = situation;
  const signatures = signaturesIn(output);
  const triggered = playbook.part('symptoms').filter((symptom) => explains(symptom, move, signatures));
  const quoted = (): number[] =>
    quoting(
      playbook.phrases(),
      error,
      move.stages.filter(doesWork).map(({ program }) => program),
    ).map((start) => playbook.part('lines').indexOf(start));
  const best = triggered.length ? triggered.map(({ card }) => card) : quoted();
  // The next best tips are no substitute for those that the agent already has.
  return offer(situation, 'error', best.slice(0, LIMITS.error.tips));
}

/** The tips about the file that a call reads or changes. */
export function forPath(situation: Situation, { path }: Move): Offer | undefined {
  const about = path ? situation.playbook.part('paths').filter(([cited]) => isUnder(path, cited)) : [];
  return offer(situation, 'path', about.flatMap(([, cards]) => cards).slice(0, LIMITS.path.tips));
}

/** `foreseen` are the tips whose mistakes the calls so far are heading for. */
export function forForeseen(situation: Situation, foreseen: string[]): Offer | undefined {
  const lacking = foreseen.filter((fingerprint) => !situation.given.has(fingerprint));
  return offer(
    situation,
    'prediction',
    lacking.flatMap((fingerprint) => situation.playbook.part('foreseeable')[fingerprint] ?? []),
  );
}

/** The reason to refuse a call. Having been given the tip is no excuse, and no budget applies. */
export function forGuard(situation: Situation, move: Move): Offer | undefined {
  const guards = situation.playbook.part('guards').filter(({ match }) => fires(match, move));
  return offer(
    { ...situation, given: new Set() },
    'guard',
    guards.map(({ card }) => card),
  );
}
