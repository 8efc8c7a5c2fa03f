// Any number of stores' tips become one tip for each lesson. It reads and writes nothing.
import { compareText, groupBy } from '../../text/collections';
import { claimOf } from './claims';
import { settle, unsettled } from './contradictions';
import { joinCopies } from './join';
import { nestedPairs, profileOfText, SAME_WORDS, saySame } from './kinship';
import { canonical, namesOf, wordingsOf, type TeamTip } from './teamTip';

export interface Lesson<Copy> {
  tip: TeamTip;
  copies: Copy[];
}

/** The sets of items that these links between their positions connect. */
function connected<T>(items: T[], links: Iterable<[number, number]>): T[][] {
  const parents = items.map((_, i) => i);
  const rootOf = (start: number): number => {
    let i = start;
    while (parents[i] !== i) i = parents[i] = parents[parents[i]!]!;
    return i;
  };
  for (const [i, j] of links) parents[rootOf(i)] = rootOf(j);
  return [...groupBy(items.keys(), rootOf).values()].map((positions) => positions.map((i) => items[i]!));
}

function* sharingAKey(keys: string[][]): Generator<[number, number]> {
  const first = new Map<string, number>();
  for (const [i, own] of keys.entries())
    for (const key of own) yield [i, first.get(key) ?? first.set(key, i).get(key)!];
}

function* sayingTheSame(tips: TeamTip[]): Generator<[number, number]> {
  const wordings = tips.flatMap((tip, position) =>
    // A tip that gave way is history. Joining it to one that stands would end that one too.
    (tip.status === 'superseded' ? [] : wordingsOf(tip)).map((wording) => ({
      position,
      profile: profileOfText(wording.content),
      place: canonical([claimOf(wording, { stated: true }), wording.match?.folder]),
    })),
  );
  const link = (i: number, j: number): [number, number] => [wordings[i]!.position, wordings[j]!.position];
  for (const [i, j] of sharingAKey(wordings.map(({ profile, place }) => [place + profile.key]))) yield link(i, j);
  for (const [i, j] of nestedPairs(
    wordings.map(({ profile }) => profile),
    SAME_WORDS,
  )) {
    const [a, b] = [wordings[i]!, wordings[j]!];
    if (a.place === b.place && saySame(a.profile, b.profile)) yield link(i, j);
  }
}

/**
 * By id. Copies are one lesson if they share an id or a fingerprint, or say the same. A lesson whose copies are all
 * past contradicts nothing.
 */
export function reconcile<Copy extends { tip: TeamTip }>(
  copies: Copy[],
  isPast: (copy: Copy) => boolean = () => false,
): Lesson<Copy>[] {
  const lessonOf = (some: Copy[]): Lesson<Copy> => ({
    tip: joinCopies(some.map(({ tip }) => unsettled(tip))),
    copies: some,
  });
  const byId = (a: Lesson<Copy>, b: Lesson<Copy>): number => compareText(a.tip.id, b.tip.id);
  const named = connected(copies, sharingAKey(copies.map(({ tip }) => namesOf(tip))))
    .map(lessonOf)
    .sort(byId);
  const lessons = connected(named, sayingTheSame(named.map(({ tip }) => tip)))
    .map((twins) => (twins.length > 1 ? lessonOf(twins.flatMap((twin) => twin.copies)) : twins[0]!))
    .sort(byId);
  const past = new Set(lessons.filter((lesson) => lesson.copies.every(isPast)).map(({ tip }) => tip));
  return settle(
    lessons.map(({ tip }) => tip),
    past,
  ).map((tip, i) => ({ tip, copies: lessons[i]!.copies }));
}
