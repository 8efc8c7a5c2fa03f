// What a plan means for each tip, for a person to read before and after.
import { basename, join } from 'node:path';
import type { Ledger } from '../../evidence/ledger';
import { groupBy } from '../../text/collections';
import { count, listOf, oneLine } from '../../text/phrases';
import { riskOf } from '../../tips/risk';
import { describeScope } from '../../tips/scope';
import { wordingHash } from '../../tips/tip';
import type { FileFault } from '../store/catalog';
import { digestOf, type Plan, type Step } from './plan';
import { folderOf } from './stores';
import { NO_REASON, same, teamTip } from './teamTip';

/** In the order in which they are shown: what needs a person first. */
const KINDS = ['held', 'superseded', 'dismissed', 'scoped', 'repaired', 'added', 'merged'] as const;

export interface Change {
  kind: (typeof KINDS)[number];
  id: string;
  content: string;
  notes: string[];
  /** Its file held conflict markers, and git must be told that they are resolved. */
  repaired: boolean;
}

export interface MergeReport {
  changes: Change[];
  /** "2 added and 1 merged". */
  summary: string;
  /** How many of the other side's lessons change nothing here. */
  known: number;
  /** How many tips will wait for a person to choose between them. */
  contested: number;
  faults: FileFault[];
  /** Names this very outcome, so that a merge can be held to its preview. */
  digest: string;
}

function changeOf({ tip, own, twins, folder }: Step, { approved }: Ledger): Change {
  const before = own && teamTip(own.stored);
  const became = (status: string): boolean => tip.status === status && before?.status !== status;
  const reworded = before && wordingHash(before) !== wordingHash(tip);
  const risk = (!before || reworded) && tip.status === 'active' && !approved.has(wordingHash(tip)) && riskOf(tip);
  const rescoped = tip.scope && !same(before?.scope, tip.scope);
  const gained = (n: number, noun: string): string | false => Boolean(before) && n > 0 && `${count(n, noun)} more`;
  const facts: Record<Change['kind'], unknown> = {
    held: became('held') || risk,
    superseded: became('superseded'),
    dismissed: became('retired'),
    scoped: rescoped,
    repaired: own?.repair,
    added: !own,
    merged: true,
  };
  const notes = [
    facts.held && `held because ${risk || (tip.held_because ?? NO_REASON)}`,
    facts.superseded &&
      `gives way to ${tip.superseded_by}${tip.contradicts ? ', which has later and better evidence' : ''}`,
    before && before.status !== 'active' && tip.status === 'active' && `no longer ${before.status}`,
    rescoped && `only for ${describeScope(tip)}`,
    own?.repair && 'conflict markers resolved',
    own?.repair?.exact === false && 'git no longer has the version that both began from, so check its counts',
    reworded && `was "${oneLine(before.content, 160)}"`,
    ...[before, ...twins.map((twin) => twin.tip)].map((old) => old && old.id !== tip.id && `takes in ${old.id}`),
    own &&
      [own, ...twins].some(({ path }) => folderOf(path) !== folderOf(join(folder, 'tip.yaml'))) &&
      'your local tip becomes shared',
    gained(tip.evidence.length - (before?.evidence.length ?? 0), 'sighting'),
    gained(tip.effectiveness.applied_count - (before?.effectiveness.applied_count ?? 0), 'verdict'),
    gained((tip.other_wordings?.length ?? 0) - (before?.other_wordings?.length ?? 0), 'wording'),
  ];
  return {
    kind: KINDS.find((kind) => facts[kind]) ?? 'merged',
    id: tip.id,
    content: tip.content,
    repaired: [own, ...twins].some((file) => file?.repair),
    notes: notes.filter((note): note is string => typeof note === 'string' && note !== ''),
  };
}

const byKind = (a: Change, b: Change): number => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind);

export function reportOf(plan: Plan, ledger: Ledger, faults: FileFault[]): MergeReport {
  const changes = plan.steps.map((step) => changeOf(step, ledger)).sort(byKind);
  return {
    changes,
    summary: summaryOf(changes, plan.known),
    known: plan.known,
    contested: plan.tips.filter((tip) => tip.status === 'held' && (tip.disputed ?? tip.contradicts)).length,
    faults: [...faults, ...plan.faults],
    digest: digestOf(plan),
  };
}

/** With these notes, whose conflict markers are resolved too. */
export function withNotes(report: MergeReport, paths: string[]): MergeReport {
  const repaired = paths.map((path): Change => ({
    kind: 'repaired',
    id: basename(path),
    content: 'A shared topic note',
    notes: ['conflict markers resolved'],
    repaired: true,
  }));
  const changes = [...report.changes, ...repaired].sort(byKind);
  return { ...report, changes, summary: summaryOf(changes, report.known) };
}

function summaryOf(changes: Change[], known: number): string {
  const parts = [...groupBy(changes, ({ kind }) => kind)].map(([kind, some]) => `${some.length} ${kind}`);
  return listOf([...(parts.length ? parts : ['nothing to change']), ...(known ? [`${known} already known`] : [])]);
}
