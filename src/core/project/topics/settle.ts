// Brings the tips into line with what has changed. No tip's file is marked: the ledger says which are superseded, so
// nothing that git tracks is touched, and more evidence can take the verdict back.
import { rmSync } from 'node:fs';
import { appendToLedger, readLedger, type Ledger, type LedgerEvent, type Supersession } from '../../evidence/ledger';
import type { Finding } from '../../notes/topic';
import { uniqueBy } from '../../text/collections';
import { isPosition } from '../../tips/position';
import { changeStore, loadCatalog } from '../store/catalog';
import { ledgerPath, type Project } from '../project';
import { isOurs, saveLessons } from '../learning/saveLessons';

export interface Superseded {
  id: string;
  because: string;
}

/** Gives the tips that this has taken out of use. */
export async function settle(project: Project, findings: Finding[]): Promise<Superseded[]> {
  const ledger = readLedger(ledgerPath(project));
  const candidates = uniqueBy(
    findings.flatMap((finding) => finding.candidates),
    ({ fingerprint }) => fingerprint,
  );
  const verdicts = new Map(
    findings.flatMap(({ superseded }) => superseded.map(({ fingerprint, ...verdict }) => [fingerprint, verdict])),
  );
  const events = changedVerdicts(ledger, verdicts);
  // Before the files, so that a position of the past is at no moment in use.
  appendToLedger(ledgerPath(project), events, new Date());
  const { created } = await saveLessons(project, candidates, {
    asked: false,
    sourceOf: ({ evidence: [first] }) => ({
      trajectory_id: `${first?.date.slice(0, 10)}-${first?.session}`,
      outcome: 'unknown',
      description: "From a topic's history",
    }),
  });
  await withdraw(project, ledger, new Set(candidates.map(({ fingerprint }) => fingerprint)));

  if (!events.length) return [];
  const ended = new Set(events.flatMap((event) => (event.type === 'superseded' ? event.fingerprint : [])));
  for (const { fingerprint } of created) ended.delete(fingerprint);
  return (await loadCatalog(project)).tips
    .filter(({ summary }) => ended.has(summary.fingerprint) && summary.status !== 'active')
    .map(({ summary: { id, fingerprint } }) => ({ id, because: verdicts.get(fingerprint)?.because ?? '' }));
}

function changedVerdicts({ lessons }: Ledger, verdicts: Map<string, Supersession>): LedgerEvent[] {
  const events: LedgerEvent[] = [];
  for (const [fingerprint, verdict] of verdicts) {
    const known = lessons.get(fingerprint)?.supersession;
    if (known?.by !== verdict.by || known.date !== verdict.date)
      events.push({ type: 'superseded', fingerprint, ...verdict });
  }
  for (const [fingerprint, { supersession }] of lessons)
    if (supersession && !verdicts.has(fingerprint)) events.push({ type: 'reinstated', fingerprint });
  return events;
}

/** A position that the evidence no longer bears out goes, unless a person has edited, rated or shared its tip. */
async function withdraw(project: Project, { lessons }: Ledger, standing: Set<string>): Promise<void> {
  const unfounded = [...lessons]
    .filter(([fingerprint, { used }]) => isPosition({ fingerprint }) && used.size && !standing.has(fingerprint))
    .map(([fingerprint]) => fingerprint);
  if (!unfounded.length) return;
  await changeStore(project, ({ tips, ledger }) => {
    for (const listed of tips.filter(({ summary }) => unfounded.includes(summary.fingerprint)))
      if (!listed.shared && isOurs(listed.tip, ledger)) rmSync(listed.path, { force: true });
    const events = unfounded.map((fingerprint): LedgerEvent => ({ type: 'unlearnt', fingerprint }));
    appendToLedger(ledgerPath(project), events, new Date());
  });
}
