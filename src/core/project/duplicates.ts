// Which tips in the store say the same, and which the opposite.
import { likelyPairs, profileOf, relationOf, wordLikeness, type Profile } from '../recall/likeness';
import { isExpected } from '../text/problem';
import type { Listed } from './catalog';
import type { Models } from './models';
import type { Project } from './project';
import { cosineOf, Vectors } from './vectors';

/** The original CLI's. */
const DEFAULT_THRESHOLD = 0.85;
/** Its threshold for a duplicate on saving, which each embedder has its own figure for. */
const ORIGINAL_DUPLICATE = 0.8;
/** Up to this many tips, every pair of vectors is compared; beyond it, only pairs that share a rare word. */
const ALL_PAIRS = 1000;

export interface Duplicates {
  /** The first of each group is the one that stays. */
  groups: [Listed, ...Listed[]][];
  conflicts: [Listed, Listed][];
  warnings: string[];
}

function* allPairs(size: number): Generator<[number, number]> {
  for (let j = 1; j < size; j++) for (let i = 0; i < j; i++) yield [i, j];
}

export async function findDuplicates(
  project: Project,
  all: Listed[],
  { embedder }: Pick<Models, 'embedder'>,
  threshold = DEFAULT_THRESHOLD,
): Promise<Duplicates> {
  const tips = all.filter(({ summary }) => summary.status !== 'superseded');
  const result: Duplicates = { groups: [], conflicts: [], warnings: [] };
  const store = embedder && new Vectors(project, embedder);
  await store?.update(tips).catch((error: unknown) => {
    if (!isExpected(error)) throw error;
    result.warnings.push(`Tips were compared by their words alone. ${(error as Error).message}`);
  });
  const [profiles, vectors] = [tips.map(({ tip }) => profileOf(tip)), tips.map((listed) => store?.vectorOf(listed))];
  const sameMeaning = 1 - ((1 - threshold) * (1 - (embedder?.calibration.duplicate ?? 0))) / (1 - ORIGINAL_DUPLICATE);
  // Each member is like the first, and not merely like another member: likeness doesn't carry along a chain.
  const groups = new Map<number, number[]>();
  const members = new Set<number>();
  for (const [i, j] of store?.size && tips.length <= ALL_PAIRS ? allPairs(tips.length) : likelyPairs(profiles)) {
    const [a, b, ofA, ofB] = [tips[i], tips[j], profiles[i], profiles[j]] as [Listed, Listed, Profile, Profile];
    if (!(cosineOf(vectors[i], vectors[j]) >= sameMeaning) && wordLikeness(ofA, ofB) < threshold) continue;
    const relation = relationOf(ofA, ofB);
    if (relation === 'conflict') result.conflicts.push([a, b]);
    // Merging a held tip into an active one would put its words to use unreviewed.
    if (relation !== 'same' || a.summary.status !== b.summary.status || members.has(i) || members.has(j)) continue;
    members.add(j);
    groups.set(i, [...(groups.get(i) ?? [i]), j]);
  }
  result.groups = [...groups.values()].map((group) => group.map((position) => tips[position]) as [Listed, ...Listed[]]);
  return result;
}
