import { randomBytes } from 'node:crypto';
import { compareText, uniqueBy } from '../text/collections';
import { hashOf } from '../text/hash';
import type { Standing } from './standing';

/** The version of the tip file format. A file without one is version 1. */
export const TIP_VERSION = 1;

export const CATEGORIES = ['recovery', 'strategy', 'optimization'] as const;
export const PRIORITIES = ['critical', 'high', 'medium', 'low'] as const;
export const STATUSES = ['active', 'held', 'superseded', 'retired'] as const;

export type Status = (typeof STATUSES)[number];

/** The trigger in a form that a machine can check. Every field given must hold. It is data, never a pattern. */
export interface Match {
  tool?: string;
  program?: string;
  subcommand?: string;
  flags?: string[];
  args?: string[];
  paths?: string[];
  /** Where the shell is, from the top of the project. */
  folder?: string;
  /** An argument spans several lines. */
  multiline?: boolean;
  /** An argument has a `?` or `[` with no quotes round it, or is a flag with a `*`. */
  unquoted?: boolean;
  /** An error's signature. */
  error?: string;
}

export interface Evidence {
  /** The same for the same call, in whichever file or copy it is read. */
  id: string;
  session: string;
  agent?: string;
  step: number;
  date: string;
  excerpt: string;
}

export interface Effectiveness {
  applied_count: number;
  success_count: number;
  /** The part of `applied_count` that was "not relevant": neither a success nor a failure. */
  irrelevant_count?: number;
  last_applied: string | null;
}

/** What a tip says. Field names are those of the file. */
export interface Advice {
  /** The original CLI keeps values outside its lists, so these two may hold any word. */
  category: string;
  priority: string;
  domain: string;
  content: string;
  purpose: string;
  trigger: string;
  steps: string[];
  negative_example: string;
  tags: string[];
  match?: Match;
  /** The abstract aim that it serves, with no names or values: "install dependencies". */
  subtask?: string;
}

export interface Tip extends Advice {
  id: string;
  source: { trajectory_id: string; outcome: string; description: string };
  created?: string;
  updated?: string;
  effectiveness: Effectiveness;
  status: Status;
  held_because?: string;
  /** The id of the tip that took its place. */
  superseded_by?: string;
  /** A call that fits its trigger is refused once. It takes this user's approval too. */
  guard?: boolean;
  /** Why it was retired, where no person did that. */
  retired_because?: string;
  /** Laid over it by the catalog, whose `effectiveness` then adds up these sources. No file holds it. */
  standing?: Standing;
  /** Names the lesson. Tips that share one act as one. */
  fingerprint: string;
  evidence: Evidence[];
}

/** Advice before the defaults are filled in. */
export type Draft = Partial<Advice> & { content: string };

/** Enough to show how common a mistake is, while the file stays readable. */
const MAX_EVIDENCE = 100;

export function adviceOf(draft: Draft): Advice {
  return {
    category: draft.category ?? 'strategy',
    priority: draft.priority ?? 'medium',
    domain: draft.domain ?? 'general',
    content: draft.content,
    purpose: draft.purpose ?? '',
    trigger: draft.trigger ?? '',
    steps: draft.steps ?? [],
    negative_example: draft.negative_example ?? '',
    tags: [...new Set(draft.tags?.map((tag) => tag.toLowerCase()))],
    match: draft.match,
    subtask: draft.subtask,
  };
}

export function newTip(draft: Draft, origin: Pick<Tip, 'source' | 'fingerprint' | 'evidence'>, now: Date): Tip {
  const created = now.toISOString();
  const { match, subtask, tags, ...text } = adviceOf(draft);
  return {
    id: `tip-${created.slice(0, 10).replaceAll('-', '')}-${randomBytes(3).toString('hex')}`,
    ...text,
    source: origin.source,
    tags,
    created,
    updated: created,
    effectiveness: { applied_count: 0, success_count: 0, last_applied: null },
    status: 'active',
    held_because: undefined,
    subtask,
    match,
    fingerprint: origin.fingerprint,
    evidence: mergeEvidence(origin.evidence),
  };
}

/** Covers all the words that can reach an agent, so it changes with any edit to them. */
export function wordingHash(advice: Advice): string {
  return hashOf(advice.content, advice.trigger, advice.negative_example, ...advice.steps);
}

/** A guard is approved for its trigger as well as its words. */
export function guardHash(advice: Advice): string {
  return hashOf('guard', wordingHash(advice), JSON.stringify(Object.entries(advice.match ?? {}).sort()));
}

/** Equal for two texts that differ only in case, spacing or a closing full stop. */
export function contentKey(content: string): string {
  return content.toLowerCase().replace(/\s+/g, ' ').trim().replace(/\.$/, '');
}

/** The newest of the union, oldest first. The order and the number of merges make no difference. */
export function mergeEvidence(...lists: Evidence[][]): Evidence[] {
  return uniqueBy(lists.flat(), ({ id }) => id)
    .sort((a, b) => compareText(a.date, b.date) || compareText(a.id, b.id))
    .slice(-MAX_EVIDENCE);
}

/** A subagent's session id is its parent's, a slash, and its own; the two count as one session. */
export function sessionCount(evidence: readonly Pick<Evidence, 'session'>[]): number {
  return new Set(evidence.map(({ session }) => session.split('/', 1)[0])).size;
}
