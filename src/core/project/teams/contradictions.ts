// Tips that say the opposite: each is scoped to where it holds, or the evidence decides, or a person must.
import { codeSpans } from '../../learning/model/grounding';
import { advises } from '../../notes/advice';
import { VIEWS } from '../../notes/topic';
import { termsOf } from '../../recall/terms';
import { groupBy } from '../../text/collections';
import { listOf } from '../../text/phrases';
import { isPosition } from '../../tips/position';
import { riskOf } from '../../tips/risk';
import { AXES, SPELLINGS } from '../../tips/scope';
import { tallyOf } from '../../tips/tallies';
import { sessionCount } from '../../tips/tip';
import { claimOf, withoutPlaces, type Claim } from './claims';
import { nestedPairs, OPPOSED_WORDS, profileOfText, sayOpposite } from './kinship';
import { forbidsAdvice, keysOfAdvice, keysOfBans, stancesOf } from './stances';
import { nameList, namesOf, wordedAt, type TeamTip } from './teamTip';

/** One session can be an accident. */
const LEAST_SUPPORT = 2;
/** With this many times the support, the later of two tips is clearly the better. */
const CLEAR_MARGIN = 2;
/** Tips that advise the same thing are few once twins are joined. The cap keeps a strange store near linear. */
const MAX_OPPOSITES = 20;

function supportOf({ evidence, effectiveness }: TeamTip): number {
  const { success = 0, failure = 0 } = tallyOf(effectiveness);
  return sessionCount(evidence) + success - failure;
}

const lastSeen = (tip: TeamTip): string => tip.evidence.at(-1)?.date ?? wordedAt(tip) ?? tip.created ?? '';

/** It was seen later, and either has far more behind it, or has held in several sessions since the other last did. */
export function clearlyBeats(tip: TeamTip, other: TeamTip): boolean {
  const [support, rival] = [supportOf(tip), supportOf(other)];
  if (lastSeen(tip) <= lastSeen(other) || support < LEAST_SUPPORT) return false;
  const turned =
    tip.evidence.every(({ date }) => date > lastSeen(other)) && sessionCount(tip.evidence) >= LEAST_SUPPORT;
  return support >= CLEAR_MARGIN * rival || (turned && CLEAR_MARGIN * support >= rival);
}

/** The tip without what an earlier merge decided, which is decided again on all that is known now. */
export function unsettled(tip: TeamTip): TeamTip {
  const { contradicts, status, scope, kept_despite = [] } = tip;
  const plain = scope?.inferred ? { ...tip, scope: undefined } : tip;
  if (!contradicts) return plain;
  return {
    ...plain,
    status: status === 'retired' ? status : 'active',
    held_because: undefined,
    superseded_by: undefined,
    contradicts: undefined,
    // Only a person's approval makes such a tip active.
    kept_despite: nameList([...kept_despite, ...(status === 'active' ? contradicts : [])]),
  };
}

/** Pairs in which each says to run what the other says to avoid. */
function* swappedCommands(tips: TeamTip[]): Generator<[number, number]> {
  const stances = tips.flatMap(({ steps, negative_example }, i) => {
    const [[run], [avoid]] = [codeSpans(steps.join('\n')), codeSpans(negative_example)];
    return run && avoid && run !== avoid ? { i, key: `${run}\n${avoid}`, opposite: `${avoid}\n${run}` } : [];
  });
  const holders = groupBy(stances, ({ key }) => key);
  for (const { i, opposite } of stances) {
    for (const other of holders.get(opposite)?.slice(0, MAX_OPPOSITES) ?? [])
      if (tips[i]?.match?.folder === tips[other.i]?.match?.folder) yield [i, other.i];
  }
}

/** Triggers with no word in common are of two situations, and each may have its own rule. */
function mayMeet(a: TeamTip, b: TeamTip): boolean {
  const [ofA, ofB] = [termsOf(a.trigger), termsOf(b.trigger)];
  return a.match?.folder === b.match?.folder && (!ofA.length || !ofB.length || ofA.some((term) => ofB.includes(term)));
}

/** Pairs in which one forbids what the other advises. */
function* brokenBans(tips: TeamTip[], texts: string[]): Generator<[number, number]> {
  const stances = texts.map(stancesOf);
  const advisers = groupBy(
    stances.flatMap((each, i) => keysOfAdvice(each).map((key) => ({ key, i }))),
    ({ key }) => key,
  );
  for (const [i, own] of stances.entries()) {
    const others = keysOfBans(own).flatMap((key) => advisers.get(key)?.slice(0, MAX_OPPOSITES) ?? []);
    for (const j of new Set(others.map((other) => other.i)))
      if (forbidsAdvice(own, stances[j]!) && mayMeet(tips[i]!, tips[j]!)) yield [i, j];
  }
}

/** Both are views on one question, or `tip` is the practice that took the place of the other's. */
function rivals(tip: TeamTip, other: TeamTip): boolean {
  if (tip.domain === VIEWS) return other.domain === VIEWS;
  const { program, subcommand, flags = [] } = tip.match ?? {};
  const name = [program, subcommand].filter(Boolean).join(' ');
  return Boolean(program) && tip.trigger === other.trigger && advises(other, { name, needs: flags, lacks: [] });
}

/** Teammates whose sessions end at different times hold different positions on one topic. */
function* rivalPositions(tips: TeamTip[]): Generator<[number, number]> {
  const positions = [...tips.keys()].filter((i) => isPosition(tips[i]!));
  for (const some of groupBy(positions, (i) => tips[i]?.subtask).values())
    for (const i of some)
      for (const j of some.slice(0, MAX_OPPOSITES)) if (i !== j && rivals(tips[i]!, tips[j]!)) yield [i, j];
}

/** A position is what held at the time, so of two the later is right. */
function beats(tip: TeamTip, other: TeamTip): boolean {
  return isPosition(tip) && isPosition(other) ? lastSeen(tip) > lastSeen(other) : clearlyBeats(tip, other);
}

function opposedPairs(tips: TeamTip[]): [TeamTip, TeamTip][] {
  const texts = tips.map(({ content }) => withoutPlaces(content));
  const profiles = texts.map(profileOfText);
  const pairs = [...swappedCommands(tips), ...brokenBans(tips, texts), ...rivalPositions(tips)];
  for (const [i, j] of nestedPairs(profiles, OPPOSED_WORDS)) {
    if (sayOpposite(profiles[i]!, profiles[j]!)) pairs.push([i, j]);
  }
  return pairs.map(([i, j]) => [tips[i]!, tips[j]!]);
}

/** Narrows the two claims so that they don't meet, if the tips say enough for that. */
function keptApart(a: TeamTip, b: TeamTip, narrow: (tip: TeamTip, claim: Claim) => void): boolean {
  const [ofA, ofB] = [claimOf(a), claimOf(b)];
  for (const axis of AXES) {
    const [x, y] = [ofA[axis], ofB[axis]];
    if (!x || !y || x.some((name) => y.includes(name))) continue;
    narrow(a, { [axis]: x });
    narrow(b, { [axis]: y });
    return true;
  }
  // An exception to a general rule. A tool that only one agent has says nothing of what holds for the others.
  for (const axis of AXES) {
    const [x, y] = [claimOf(a, { stated: true })[axis], claimOf(b, { stated: true })[axis]];
    const rest = Object.keys(SPELLINGS[axis]).filter((name) => !(x ?? y)?.includes(name));
    if (!x === !y || !rest.length) continue;
    narrow(a, { [axis]: x ?? rest });
    narrow(b, { [axis]: y ?? rest });
    return true;
  }
  return false;
}

/** Takes unsettled tips, one for each lesson, and gives them back in the same order. The `past` take no part. */
export function settle(tips: TeamTip[], past: Set<TeamTip>): TeamTip[] {
  // Words that wait for review must not take a good tip out of use.
  const pairs = opposedPairs(tips.filter((tip) => tip.status === 'active' && !past.has(tip))).filter(
    (pair) => !pair.some(riskOf),
  );
  const scopes = new Map<TeamTip, Claim>();
  const narrow = (tip: TeamTip, claim: Claim): void => {
    const scope = scopes.get(tip) ?? {};
    for (const axis of AXES)
      scope[axis] = scope[axis]?.filter((name) => claim[axis]?.includes(name) ?? true) ?? claim[axis];
    scopes.set(tip, scope);
  };
  const keeps = (tip: TeamTip, other: TeamTip): boolean =>
    namesOf(other).some((name) => tip.kept_despite?.includes(name));
  const threats = pairs
    .filter(([a, b]) => !keptApart(a, b, narrow))
    .flatMap(([a, b]) => [
      { tip: a, by: b },
      { tip: b, by: a },
    ])
    .filter(({ tip, by }) => !keeps(tip, by));
  const defeats = groupBy(
    threats.filter(({ tip, by }) => beats(by, tip)),
    ({ tip }) => tip,
  );
  const ties = groupBy(
    threats.filter(({ by }) => !defeats.has(by)),
    ({ tip }) => tip,
  );
  return tips.map((tip): TeamTip => {
    const scope = scopes.get(tip);
    const scoped: TeamTip = scope && !tip.scope ? { ...tip, scope: { ...scope, inferred: true } } : tip;
    const contradicts = nameList((defeats.get(tip) ?? ties.get(tip) ?? []).map(({ by }) => by.id));
    if (!contradicts) return scoped;
    return defeats.has(tip)
      ? { ...scoped, status: 'superseded', superseded_by: contradicts[0], contradicts }
      : { ...scoped, status: 'held', held_because: `it contradicts ${listOf(contradicts)}`, contradicts };
  });
}
