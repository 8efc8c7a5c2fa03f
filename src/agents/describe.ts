// The sentences in which both the editor and the terminal report on agents.
import { ago, count } from '../core/text/phrases';
import type { AgentStatus, Proof } from './doctor';

const PROOFS: Record<Proof, string> = {
  seen: 'seen in its transcript',
  missing: 'NOT in its transcript',
  pending: 'not in its transcript yet',
  unknown: 'no transcript can confirm it',
};

export function describeDelivery(
  { at, occasion, tips, tokens, proof }: AgentStatus['deliveries'][number],
  now: Date,
): string {
  return `${ago(at, now)}: ${count(tips.length, 'tip')} (${occasion}, ${count(tokens, 'token')}), ${PROOFS[proof]}`;
}

export function describeLastCall({ approval, lastCall }: AgentStatus, now: Date): string {
  if (lastCall) return `Last called ${ago(lastCall.at, now)} (${lastCall.event}).`;
  return `It has not called yet. ${approval}`;
}
