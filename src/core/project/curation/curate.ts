// What a person does to a tip.
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { appendToLedger, type LedgerEvent } from '../../evidence/ledger';
import { Problem } from '../../text/problem';
import { withVerdict, type Verdict } from '../../tips/effectiveness';
import { archiveOf, changeTipFile, moveTipFile, rewriteTipFiles } from '../../tips/files';
import { mergeEvidence, wordingHash, type Tip } from '../../tips/tip';
import { readArchive } from '../store/archive';
import { changeStore, findTip, loadCatalog, type Listed } from '../store/catalog';
import { ledgerPath, type Project } from '../project';
import { feedbackOn } from '../teams/teamTip';

export async function changeTip<T>(
  project: Project,
  id: string,
  change: (listed: Listed, now: Date) => Promise<T>,
): Promise<T> {
  // Taking the lock would make a store where there is none.
  if (!existsSync(dirname(project.local))) findTip(await loadCatalog(project), id);
  return changeStore(project, (catalog) => change(findTip(catalog, id), new Date()));
}

export function giveFeedback(project: Project, id: string, verdict: Verdict): Promise<Tip> {
  return changeTip(project, id, async ({ tip, path }, now) => {
    const updated = now.toISOString();
    await changeTipFile(path, (stored) => feedbackOn(stored, verdict, now));
    const standing = tip.standing && { ...tip.standing, people: withVerdict(tip.standing.people, verdict, now) };
    return { ...tip, effectiveness: withVerdict(tip.effectiveness, verdict, now), standing, updated };
  });
}

/** The approval is of these words, by this user. An edit to a risky tip needs another. */
export function approveTip(project: Project, id: string): Promise<Tip> {
  return changeTip(project, id, async ({ tip, path, files }, now) => {
    if (files[0].summary.status === 'superseded')
      throw new Problem(`${tip.id} has been superseded, so it can't be approved.`);
    appendToLedger(
      ledgerPath(project),
      [{ type: 'approved', fingerprint: tip.fingerprint, wording: wordingHash(tip) }],
      now,
    );
    await changeTipFile(path, ({ status }) =>
      status === 'held' ? { status: 'active', held_because: undefined, updated: now.toISOString() } : {},
    );
    return { ...tip, status: 'active', held_because: undefined };
  });
}

/** Moves a tip where git tracks it, with all that the background has learnt about it. Gives its path. */
export function shareTip(project: Project, id: string): Promise<string> {
  return changeTip(project, id, async ({ tip, path, shared }) => {
    await changeTipFile(path, ({ evidence }) => ({
      ...(tip.evidence.length > 0 && { evidence: mergeEvidence(evidence, tip.evidence) }),
      ...(tip.status === 'superseded' && { status: tip.status, superseded_by: tip.superseded_by }),
    }));
    return shared ? path : moveTipFile(path, project.store);
  });
}

/** Of a tip that is retired for this reason, the lesson is learnt afresh if its mistake comes back. */
export const NOW_WORKS = 'what it warns of now works';

/** Archives a tip. Its lesson is not learnt again, unless that is `because` it `NOW_WORKS`. */
export function dismissTip(project: Project, id: string, because?: string): Promise<Tip> {
  return changeTip(project, id, async ({ tip, files }, now) => {
    const change = ({ status, held_because }: Tip): Partial<Tip> => ({
      status: 'retired',
      retired_because: because,
      held_because: status === 'held' ? (held_because ?? 'it awaits review') : undefined,
    });
    const events: LedgerEvent[] = because === NOW_WORKS ? [] : [{ type: 'dismissed', fingerprint: tip.fingerprint }];
    await rewriteTipFiles(
      files.map(({ path }) => ({ path, change, to: archiveOf(path) })),
      () => appendToLedger(ledgerPath(project), events, now),
    );
    return tip;
  });
}

/** Undoes a dismissal. */
export async function restoreTip(project: Project, id: string): Promise<Tip> {
  return changeStore(project, async () => {
    const archive = (await readArchive(project)).filter(({ tip }) => tip.status !== 'superseded');
    const found =
      archive.find(({ tip }) => tip.id === id) ?? archive.find(({ tip }) => id.length >= 4 && tip.id.endsWith(id));
    if (!found) throw new Problem(`No dismissed tip has the id ${id}.`);
    const { fingerprint } = found.tip;
    appendToLedger(ledgerPath(project), [{ type: 'restored', fingerprint }], new Date());
    for (const { path } of archive.filter(({ tip }) => tip.fingerprint === fingerprint)) {
      await changeTipFile(path, ({ held_because }) => ({
        status: held_because ? 'held' : 'active',
        retired_because: undefined,
      }));
      moveTipFile(path, dirname(dirname(path)));
    }
    return found.tip;
  });
}
