// Which tips in the store say the same, and which the opposite.
import { join } from 'node:path';
import { profileOf, relationOf, wordLikeness } from '../../recall/likeness';
import { neighbours, vectorKeys, wordKeys } from '../../recall/pairs';
import { readIfPresent, writeCache } from '../../system/files';
import { hashOf } from '../../text/hash';
import { asObject, parseJson } from '../../text/json';
import { errorCode, isExpected } from '../../text/problem';
import type { Listed } from '../store/catalog';
import type { Models } from '../models/models';
import type { Project } from '../project';
import { cosineOf, Vectors } from '../recall/vectors';

/** The original CLI's. */
const DEFAULT_THRESHOLD = 0.85;
/** Its threshold for a duplicate on saving, which each embedder has its own figure for. */
const ORIGINAL_DUPLICATE = 0.8;
/** Raise it when the same tips would give other pairs. */
const PAIRS_VERSION = 1;

/** The positions of two tips that are alike, the earlier first. */
type Pair = [number, number, 'same' | 'conflict'];

export interface Duplicates {
  /** The first of each group is the one that stays. */
  groups: [Listed, ...Listed[]][];
  conflicts: [Listed, Listed][];
  warnings: string[];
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
  // A tip's `meaning` changes with its wording, and not with its use.
  const stamp = hashOf(
    `${threshold} ${embedder?.id} ${embedder?.calibration.duplicate} ${store?.missing(tips).length}`,
    tips.map(({ summary }) => summary.meaning).join(),
  );
  // Each member is like the first, and not merely like another member: likeness doesn't carry along a chain.
  const groups = new Map<Listed, Listed[]>();
  const members = new Set<Listed>();
  for (const [i, j, relation] of cachedPairs(project, stamp, () => alikePairs(tips, store, threshold))) {
    const [a, b] = [tips[i]!, tips[j]!];
    if (relation === 'conflict') result.conflicts.push([a, b]);
    // Merging a held tip into an active one would put its words to use unreviewed.
    if (relation !== 'same' || a.summary.status !== b.summary.status || members.has(a) || members.has(b)) continue;
    members.add(b);
    groups.set(a, [...(groups.get(a) ?? []), b]);
  }
  result.groups = Array.from(groups, ([first, others]) => [first, ...others]);
  return result;
}

function alikePairs(tips: Listed[], store: Vectors | undefined, threshold: number): Pair[] {
  const [profiles, vectors] = [tips.map(({ tip }) => profileOf(tip)), tips.map((listed) => store?.vectorOf(listed))];
  const sameMeaning =
    1 - ((1 - threshold) * (1 - (store?.embedder.calibration.duplicate ?? 0))) / (1 - ORIGINAL_DUPLICATE);
  const byMeaning = vectorKeys(vectors);
  const keys = wordKeys(profiles, threshold).map((words, position) => [...words, ...byMeaning[position]!]);
  const pairs: Pair[] = [];
  for (const [j, earlier] of neighbours(keys)) {
    for (const i of earlier) {
      if (cosineOf(vectors[i], vectors[j]) >= sameMeaning || wordLikeness(profiles[i]!, profiles[j]!) >= threshold) {
        const relation = relationOf(profiles[i]!, profiles[j]!);
        if (relation !== 'different') pairs.push([i, j, relation]);
      }
    }
  }
  return pairs;
}

/** Finding the pairs takes as long as all else in a health report, and tips are reworded far less often than used. */
function cachedPairs({ state, store }: Project, stamp: string, find: () => Pair[]): Pair[] {
  const path = join(state, 'cache', `pairs-${PAIRS_VERSION}-${hashOf(store)}`);
  const cached = asObject(parseJson(readIfPresent(path) ?? ''));
  if (cached.stamp === stamp && Array.isArray(cached.pairs)) return cached.pairs as Pair[];
  const pairs = find();
  try {
    writeCache(path, JSON.stringify({ stamp, pairs }));
  } catch (error) {
    // A full or read-only disk only makes the next report slower.
    if (!errorCode(error)) throw error;
  }
  return pairs;
}
