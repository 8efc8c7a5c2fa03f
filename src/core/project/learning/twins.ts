// A freely worded lesson may already be in the store in other words, or may have been dismissed in them.
import type { Candidate } from '../../learning/distil';
import { embeddedText } from '../../recall/fusion';
import { profileOf, relationOf, wordLikeness } from '../../recall/likeness';
import { groupBy } from '../../text/collections';
import { isExpected } from '../../text/problem';
import { mergeEvidence, type Tip } from '../../tips/tip';
import { readArchive } from '../store/archive';
import type { Catalog } from '../store/catalog';
import type { Models } from '../models/models';
import type { Project } from '../project';
import { cosineOf, Vectors } from '../recall/vectors';

/** The original CLI's threshold, here for the cosine of two tips' words. */
const SAME_WORDS = 0.8;

interface Known {
  fingerprint: string;
  name: string;
  advice: Pick<Tip, 'content'>;
  vector?: Float32Array;
}

/** Gives each such candidate the fingerprint of the tip that it repeats, and holds one that contradicts a tip. */
export async function withTwinsJoined(
  project: Project,
  catalog: Catalog,
  found: Candidate[],
  { embedder }: Models,
  dryRun = false,
): Promise<Candidate[]> {
  const stored = new Set(catalog.tips.map(({ summary }) => summary.fingerprint));
  const candidates = found.map((candidate) =>
    stored.has(candidate.fingerprint) ? candidate : byFailure(candidate, catalog),
  );
  const fresh = candidates.filter(({ freelyWorded, fingerprint }) => freelyWorded && !stored.has(fingerprint));
  if (!fresh.length) return merged(candidates);
  const dismissed = (await readArchive(project)).map(({ tip }) => tip).filter(({ status }) => status === 'retired');
  const vectors = embedder && new Vectors(project, embedder);
  // Without embeddings the words still decide, so their failure is no reason to lose the tips.
  const embedded = await Promise.resolve(vectors && !dryRun ? vectors.update(catalog.tips) : undefined)
    .then(() => embedder?.embed([...fresh.map(({ advice }) => advice), ...dismissed].map(embeddedText)))
    .catch((error: unknown) => (isExpected(error) ? undefined : Promise.reject(error as Error)));

  const fromTip = (tip: Tip, vector?: Float32Array): Known => ({
    fingerprint: tip.fingerprint,
    name: tip.id,
    advice: tip,
    vector,
  });
  const known = [
    ...catalog.tips.map((listed) => fromTip(listed.tip, vectors?.vectorOf(listed))),
    ...dismissed.map((tip, i) => fromTip(tip, embedded?.[fresh.length + i])),
  ].map((each) => ({ ...each, profile: profileOf(each.advice) }));
  const joined = candidates.map((candidate) => {
    if (!fresh.includes(candidate)) return candidate;
    const [profile, vector] = [profileOf(candidate.advice), embedded?.[fresh.indexOf(candidate)]];
    const alike = known.filter(
      (each) =>
        wordLikeness(profile, each.profile) >= SAME_WORDS ||
        cosineOf(vector, each.vector) >= (embedder?.calibration.duplicate ?? 1),
    );
    const twin = alike.find((each) => relationOf(profile, each.profile) === 'same');
    if (twin) return { ...candidate, fingerprint: twin.fingerprint };
    const opposite = alike.find(
      (each) => stored.has(each.fingerprint) && relationOf(profile, each.profile) === 'conflict',
    );
    known.push({ ...candidate, name: '', profile, vector });
    return opposite ? { ...candidate, hold: candidate.hold ?? `it contradicts ${opposite.name}` } : candidate;
  });
  return merged(joined);
}

/** A rule and a model that drew the same kind of lesson from the same failed call have found one lesson. */
function byFailure(candidate: Candidate, { tips }: Catalog): Candidate {
  const failures = new Set(candidate.evidence.filter(({ excerpt }) => excerpt.includes(' → ')).map(({ id }) => id));
  const twin = tips.find(
    (listed) =>
      listed.summary.sessions > 0 &&
      listed.summary.category === candidate.advice.category &&
      !(listed.tip.match && !candidate.freelyWorded) &&
      listed.tip.evidence.some(({ id }) => failures.has(id)),
  );
  return twin ? { ...candidate, fingerprint: twin.summary.fingerprint, freelyWorded: true } : candidate;
}

function merged(candidates: Candidate[]): Candidate[] {
  return [...groupBy(candidates, ({ fingerprint }) => fingerprint).values()].map((same) => ({
    ...(same[0] as Candidate),
    evidence: mergeEvidence(...same.map(({ evidence }) => evidence)),
  }));
}
