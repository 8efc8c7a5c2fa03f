// Candidates meet the store: each one is new, more evidence for a tip, or a lesson that the user has refused.
import { appendToLedger, type Ledger, type LedgerEvent, type Lesson } from '../../evidence/ledger';
import type { Candidate } from '../../learning/distil';
import { alreadySaid } from '../../learning/instructions';
import { hashOf } from '../../text/hash';
import { citationsOf } from '../../tips/citations';
import { changeTipFile, createTipFile, moveTipFile } from '../../tips/files';
import { isPosition } from '../../tips/position';
import { riskOf } from '../../tips/risk';
import { contentKey, mergeEvidence, newTip, wordingHash, type Advice, type Tip } from '../../tips/tip';
import { NOW_WORKS } from '../curation/curate';
import { readArchive } from '../store/archive';
import { changeStore, loadCatalog, type Catalog, type Listed } from '../store/catalog';
import { readInstructions } from './instructionFiles';
import { ensureLocalFolder } from '../store/localTips';
import { NO_MODELS, type Models } from '../models/models';
import { noteSeen } from '../store/outdated';
import { ledgerPath, type Project } from '../project';
import { tipOf } from '../store/snapshotFile';
import { withTwinsJoined } from './twins';

export interface SaveOptions {
  /** A person asked for this, so tips go where git tracks them. The background never touches that part. */
  asked: boolean;
  dryRun?: boolean;
  /** Replaces each candidate's own. */
  domain?: string;
  models?: Models;
  sourceOf(candidate: Candidate): Tip['source'];
}

export interface Saved {
  /** In a dry run their ids are empty: nothing has been saved. */
  created: Tip[];
  strengthened: Tip[];
  /** Already in the store, with this evidence. */
  known: Tip[];
  /** Lessons that were found and left out, and why. */
  skipped: { content: string; reason: string }[];
}

interface Plan extends Saved {
  writes: (() => Promise<unknown>)[];
  events: LedgerEvent[];
}

export function nothingSaved(): Saved {
  return { created: [], strengthened: [], known: [], skipped: [] };
}

/** Adds a later save to a report. A tip is listed once, under the first thing that happened to it. */
export function addSaved(report: Saved, more: Saved): void {
  const isListed = ({ fingerprint }: Tip): boolean =>
    [...report.created, ...report.strengthened, ...report.known].some((tip) => tip.fingerprint === fingerprint);
  for (const kind of ['created', 'strengthened', 'known'] as const)
    report[kind].push(...more[kind].filter((tip) => !isListed(tip)));
  report.skipped.push(...more.skipped);
}

export async function saveLessons(project: Project, found: Candidate[], options: SaveOptions): Promise<Saved> {
  const outcome = ({ created, strengthened, known, skipped }: Saved): Saved => ({
    created,
    strengthened,
    known,
    skipped,
  });
  if (!found.length) return nothingSaved();
  const { domain } = options;
  const inDomain = domain ? found.map((each) => ({ ...each, advice: { ...each.advice, domain } })) : found;
  const before = await loadCatalog(project);
  const candidates = await withTwinsJoined(project, before, inDomain, options.models ?? NO_MODELS, options.dryRun);
  const preview = await plan(project, before, candidates, options);
  if (options.dryRun) return outcome({ ...preview, created: preview.created.map((tip) => ({ ...tip, id: '' })) });
  if (!preview.writes.length && !preview.events.length) return outcome(preview);
  return changeStore(project, async (catalog) => {
    const final = await plan(project, catalog, candidates, options);
    for (const write of final.writes) await write();
    noteSeen(project, final.created.flatMap(citationsOf));
    // After the files: evidence marked as used, for a tip that a crash then lost, would never be learnt again.
    appendToLedger(ledgerPath(project), final.events, new Date());
    return outcome(final);
  });
}

/** Covers all that the learner writes, so any hand edit to it marks the tip as the user's. */
function authorship(advice: Advice): string {
  return hashOf(
    wordingHash(advice),
    advice.priority,
    advice.category,
    JSON.stringify(Object.entries(advice.match ?? {}).sort()),
  );
}

/** Whether a tip is still, word for word, as the learner wrote it. */
export function isLearnersOwn(tip: Tip, lesson: Lesson | undefined): boolean {
  return lesson?.wording === authorship(tip);
}

function review({ advice, hold }: Candidate): Pick<Tip, 'status' | 'held_because'> {
  const reason = riskOf(advice) ?? hold;
  return { status: reason ? 'held' : 'active', held_because: reason };
}

async function plan(project: Project, catalog: Catalog, candidates: Candidate[], options: SaveOptions): Promise<Plan> {
  const result: Plan = { ...nothingSaved(), writes: [], events: [] };
  const byKey = new Map(
    catalog.tips.flatMap((listed) =>
      [listed.tip.id, listed.tip.fingerprint, contentKey(listed.tip.content)].map((key) => [key, listed] as const),
    ),
  );
  const lookUp = ({ fingerprint, advice }: Candidate): Listed | undefined =>
    byKey.get(fingerprint) ?? byKey.get(contentKey(advice.content));
  const anyNew = candidates.some(
    (candidate) => !lookUp(candidate) && !catalog.ledger.lessons.get(candidate.fingerprint)?.dismissed,
  );
  const archive = anyNew ? await readArchive(project) : [];
  const instructions = anyNew ? readInstructions(project) : [];
  const planned = new Set<string>();

  for (const candidate of candidates) {
    const { fingerprint, advice, evidence, workedSince } = candidate;
    const lesson = catalog.ledger.lessons.get(fingerprint);
    const archived = archive
      .filter(({ tip }) => tip.fingerprint === fingerprint || contentKey(tip.content) === contentKey(advice.content))
      .map(({ tip }) => tip);
    const existing = lookUp(candidate) ?? archived.map((tip) => byKey.get(tip.superseded_by ?? '')).find(Boolean);
    const skip = (reason: string): number => result.skipped.push({ content: advice.content, reason });
    if (workedSince) {
      const noted = (lesson?.contradiction?.date ?? '') >= (existing?.tip.evidence.at(-1)?.date ?? '');
      if (existing && !noted)
        result.events.push({ type: 'contradicted', fingerprint: existing.tip.fingerprint, date: workedSince });
      skip(`it worked on ${workedSince.slice(0, 10)}`);
    } else if (existing) strengthen(project, existing, candidate, lesson?.wording, options, result);
    else if (
      lesson?.dismissed ||
      catalog.retired.has(fingerprint) ||
      archived.some(({ status, retired_because }) => status === 'retired' && retired_because !== NOW_WORKS)
    )
      skip('it was dismissed');
    // The tips that a position replaces point to it, so it is needed whatever the instructions say.
    else if (!isPosition(candidate) && alreadySaid(advice, instructions))
      skip("the project's instruction files already say it");
    else if (!options.asked && lesson && evidence.every(({ id }) => lesson.used.has(id))) skip('its tip was deleted');
    else if (!planned.has(contentKey(advice.content))) {
      planned.add(contentKey(advice.content));
      create(project, candidate, options, result);
    }
    const successor = existing?.tip ?? result.created.find((tip) => tip.fingerprint === fingerprint);
    const replaced = (candidate.replaces ?? []).flatMap((each) => byKey.get(each) ?? []);
    if (successor) supersede(replaced, successor, catalog, options, result);
  }
  return result;
}

/** Its words are still the learner's, and nobody has had a use for it. */
export function isOurs(tip: Tip, { lessons }: Ledger): boolean {
  return isLearnersOwn(tip, lessons.get(tip.fingerprint)) && !tip.effectiveness.applied_count;
}

/** Only our own words give way. */
function supersede(
  replaced: Listed[],
  successor: Tip,
  { ledger }: Catalog,
  { asked }: SaveOptions,
  result: Plan,
): void {
  for (const { tip, path, shared, personal } of replaced) {
    if (isOurs(tip, ledger) && !personal && tip.status === 'active' && (asked || !shared)) {
      result.writes.push(() => changeTipFile(path, () => ({ status: 'superseded', superseded_by: successor.id })));
    }
  }
}

function create(project: Project, candidate: Candidate, options: SaveOptions, result: Plan): void {
  const { fingerprint, advice, evidence } = candidate;
  const tip = {
    ...newTip(advice, { source: options.sourceOf(candidate), fingerprint, evidence }, new Date()),
    ...review(candidate),
  };
  result.created.push(tip);
  result.events.push({
    type: 'learnt',
    fingerprint,
    evidence: evidence.map(({ id }) => id),
    wording: authorship(advice),
  });
  result.writes.push(() => {
    if (!options.asked) ensureLocalFolder(project);
    return createTipFile(options.asked ? project.store : project.local, tip);
  });
}

function strengthen(
  project: Project,
  { tip, path, shared, personal, files }: Listed,
  candidate: Candidate,
  written: string | undefined,
  { asked }: SaveOptions,
  result: Plan,
): void {
  const had = new Set(tip.evidence.map(({ id }) => id));
  const evidence = mergeEvidence(tip.evidence, candidate.evidence);
  const fresh = evidence.filter(({ id }) => !had.has(id));
  const writable = !personal && (asked || !shared);
  // A failure is often learnt moments before its fix is written. Better words replace ours, and never a person's.
  const reword =
    writable &&
    !candidate.freelyWorded &&
    written === authorship(tip) &&
    written !== authorship(candidate.advice) &&
    !(candidate.hold && tip.status === 'active');
  const { content, trigger, steps, negative_example, priority, category, match } = candidate.advice;
  // What the ledger lays over a tip is not for its file.
  const { status, held_because, superseded_by } = tipOf(files[0]);
  const heldByHand = status !== 'active' && !held_because;
  // A lesson that gave way to a wider one stands by itself again once it recurs.
  const revived = writable && superseded_by && written === authorship(tip) && fresh.length > 0;
  const words = {
    ...(reword && { content, trigger, steps, negative_example, priority, category, match }),
    ...(((reword && !heldByHand) || revived) && { ...review(candidate), superseded_by: undefined }),
  };

  (fresh.length || reword ? result.strengthened : result.known).push({ ...tip, ...words, evidence });
  if (fresh.length || reword) {
    result.events.push({
      type: 'learnt',
      fingerprint: candidate.fingerprint,
      evidence: fresh.map(({ id }) => id),
      wording: reword ? authorship(candidate.advice) : undefined,
    });
    if (writable)
      result.writes.push(() => changeTipFile(path, () => ({ ...words, evidence, updated: new Date().toISOString() })));
    else result.events.push({ type: 'strengthened', fingerprint: tip.fingerprint, evidence: fresh });
  }
  // Asking for a tip puts it in the same place whether or not the background got there first.
  if (asked && !shared && !personal) result.writes.push(() => Promise.resolve(moveTipFile(path, project.store)));
}
