// Tips and threads are filed by topic in one pass over each. No two tips are ever compared.
import { subtaskOfTip } from '../recall/subtasks';
import { compareText, groupBy } from '../text/collections';
import { oneLine } from '../text/phrases';
import { isPosition } from '../tips/position';
import { sessionCount, type Advice, type Tip } from '../tips/tip';
import { endsOf, nameOf, periodOf, sourcesOf, type Finding, type Sourced, type Thread, type Topic } from './topic';

export function topicOf(advice: Advice, subtask = subtaskOfTip(advice)): string {
  return oneLine(subtask ?? advice.domain, 80).toLowerCase() || 'general';
}

/** A position names its topic exactly. Any other tip joins the cluster that its subtask resembles. */
export function topicOfTip(tip: Tip, cluster = subtaskOfTip(tip)): string {
  return topicOf(tip, (isPosition(tip) && tip.subtask) || cluster);
}

/** Whether a tip that superseded another is a change of view. One that was folded into a wider tip still holds. */
export function overturns(tip: Tip, { evidence }: Tip): boolean {
  return !evidence.length || !evidence.every(({ id }) => tip.evidence.some((own) => own.id === id));
}

export interface Filed {
  tip: Tip;
  topic: string;
  /** See `indexTerms`. */
  terms: string;
}

export interface Material {
  /** Those in use, and those whose own files say that they were superseded. */
  tips: Filed[];
  /** Tips that were merged into another. */
  merged: Tip[];
  findings: Finding[];
  setAside: Map<string, Sourced[]>;
}

/** A note is meant to be read at a glance. `tips list` has the rest. */
const MAX_LISTED = 10;
const MAX_SENTENCE = 300;

const sentenceOf = (tip: Tip): Sourced => ({
  text: oneLine(tip.content, MAX_SENTENCE),
  sources: endsOf(sourcesOf(tip)),
});

/** The history that the files themselves tell, through `superseded_by`. */
function successionOf(current: Tip, predecessors: Map<string | undefined, Tip[]>): Thread | undefined {
  const line = new Set([current]);
  for (const tip of line) {
    const replaced = predecessors.get(tip.id)?.find((earlier) => overturns(tip, earlier));
    if (replaced) line.add(replaced);
  }
  if (line.size < 2) return undefined;
  const periods = [...line].reverse().map((tip, i) => {
    const sources = sourcesOf(tip);
    const seen = sources[0]?.excerpt ? `, after this was seen: "${sources[0].excerpt}"` : '.';
    const cause = { text: `The earlier tip was marked as superseded by this one${seen}`, sources: sources.slice(0, 1) };
    return { ...periodOf(sentenceOf(tip).text, sources, i ? cause : undefined), fingerprint: tip.fingerprint };
  });
  return { subject: oneLine(current.trigger || 'A tip that replaced another', 80), periods };
}

export function topicsOf({ tips, merged, findings, setAside }: Material): Topic[] {
  const ended = tips.map(({ tip }) => tip).filter((tip) => tip.status === 'superseded');
  const predecessors = groupBy(
    ended.sort((a, b) => compareText(b.created ?? '', a.created ?? '') || compareText(a.id, b.id)),
    ({ superseded_by }) => superseded_by,
  );
  const wordings = groupBy(merged, ({ superseded_by }) => superseded_by);
  const told = new Set(findings.flatMap(({ thread }) => thread.periods.map(({ fingerprint }) => fingerprint)));
  const inUse = groupBy(
    tips.filter(({ tip }) => tip.status === 'active' && !told.has(tip.fingerprint)),
    ({ topic }) => topic,
  );
  const found = groupBy(findings, ({ topic }) => topic);

  return [...new Set([...inUse.keys(), ...found.keys()])].sort(compareText).map((title): Topic => {
    const filed = (inUse.get(title) ?? []).map((each) => ({
      ...each,
      sessions: sessionCount(each.tip.evidence),
      succession: predecessors.has(each.tip.id) ? successionOf(each.tip, predecessors) : undefined,
    }));
    filed.sort(
      (a, b) =>
        Number(isPosition(b.tip)) - Number(isPosition(a.tip)) ||
        b.sessions - a.sessions ||
        compareText(a.tip.content, b.tip.content),
    );
    const single = filed.filter(({ succession }) => !succession).map(({ tip }) => tip);
    const listed = single.slice(0, MAX_LISTED);
    return {
      name: nameOf(title),
      title,
      threads: [
        ...(found.get(title) ?? []).map(({ thread }) => thread),
        ...filed.flatMap(({ succession }) => succession ?? []),
      ],
      tips: listed.map(sentenceOf),
      tipCount: single.length,
      revisions: listed
        .flatMap(({ id }) => wordings.get(id) ?? [])
        .slice(0, MAX_LISTED)
        .map(sentenceOf),
      setAside: (setAside.get(title) ?? []).slice(-MAX_LISTED),
      terms: [...new Set(filed.flatMap(({ terms }) => terms.split(' ')))].sort().join(' '),
    };
  });
}
