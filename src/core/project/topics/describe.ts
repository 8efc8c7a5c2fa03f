// Words on topics that both faces use.
import { changesIn, dayOf, type Topic } from '../../notes/topic';
import { compareText } from '../../text/collections';
import { count } from '../../text/phrases';
import type { Compaction } from './compact';

/** Empty where nothing has changed. */
function lastChangeOf({ threads }: Topic): string {
  const starts = threads.flatMap(({ periods }) => periods.slice(1).map(({ from }) => from));
  return starts.sort(compareText).at(-1) ?? '';
}

export function latestChangeFirst(topics: Topic[]): Topic[] {
  return topics.toSorted(
    (a, b) =>
      compareText(lastChangeOf(b), lastChangeOf(a)) || b.threads.length - a.threads.length || b.tipCount - a.tipCount,
  );
}

export function describeTopic(topic: Topic): string {
  const { threads, tipCount } = topic;
  if (!threads.length && !tipCount) return 'a shared note';
  const changes = changesIn(topic);
  const history = changes ? `${count(changes, 'change')}, last on ${dayOf(lastChangeOf(topic))}` : 'no change recorded';
  return tipCount ? `${history} · ${count(tipCount, 'tip')}` : history;
}

export function describeCompaction({ topics, written }: Compaction): string {
  const changes = topics.reduce((sum, topic) => sum + changesIn(topic), 0);
  return `${count(topics.length, 'topic')}, with ${count(changes, 'recorded change')}. ${written.length ? `Wrote ${count(written.length, 'note')}.` : 'Every note was up to date.'}`;
}
