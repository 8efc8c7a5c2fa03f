// A tip from another store, or from the graph, is a stranger's text.
import { hashOf } from '../../text/hash';
import { printable } from '../../text/phrases';
import { redact, withoutTokens } from '../../text/redact';
import { adviceOf } from '../../tips/tip';
import type { TeamTip, Wording } from './teamTip';

/** An id, a category and a priority are printed in the block, where the check for risky advice doesn't look. */
const PLAIN_WORD = /^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,79}$/u;
/** Random by nature, so only a vendor's own shape of token marks a secret in them. */
const NAMES = new Set(['id', 'session', 'fingerprint', 'superseded_by']);

/** Every text in these tips. */
export function textsIn(tips: TeamTip[]): Set<string> {
  const texts = new Set<string>();
  JSON.stringify(tips, (_, value: unknown) => (typeof value === 'string' && texts.add(value), value));
  return texts;
}

/** A text that the store already holds is left as it is: redacting it would make a tip differ from its own copy. */
export function withoutSecrets(tip: TeamTip, known = new Set<string>()): TeamTip {
  return JSON.parse(JSON.stringify(tip), (name, value: unknown) => {
    if (typeof value !== 'string' || known.has(value)) return value;
    return (NAMES.has(name) ? withoutTokens : redact)(printable(value));
  }) as TeamTip;
}

export function distrusted(given: TeamTip, known: Set<string>): TeamTip {
  const tip = withoutSecrets(given, known);
  const defaults = adviceOf({ content: '' });
  const labelled = <T extends Pick<Wording, 'category' | 'priority'>>(wording: T): T => ({
    ...wording,
    category: PLAIN_WORD.test(wording.category) || known.has(wording.category) ? wording.category : defaults.category,
    priority: PLAIN_WORD.test(wording.priority) || known.has(wording.priority) ? wording.priority : defaults.priority,
  });
  return {
    ...labelled(tip),
    id: PLAIN_WORD.test(tip.id) || known.has(tip.id) ? tip.id : `tip-${hashOf(given.id)}`,
    other_wordings: tip.other_wordings?.map(labelled),
  };
}
