// How far a tip can be believed from where it came from, before anything is known of its effect.
import { count } from '../text/phrases';
import { sessionCount, type Tip } from './tip';

/** Each sign removes this share of the doubt that is left. */
const WORTH = { model: 0.2, unknown: 0.3, seen: 0.35, fixed: 0.35, session: 0.25, agent: 0.2, person: 0.6 };
const MAX_SESSIONS = 6;
/** With no new sign of it for this long, a tip has lost half of what it can lose, which is half. */
const HALF_LIFE_DAYS = 180;

/** From 0 to 1, with its grounds. */
export function confidenceOf(tip: Tip, now: Date): { score: number; grounds: string[] } {
  const { source, evidence, steps, standing } = tip;
  const byRule = source.description.startsWith('Learnt by rule');
  const byModel = !byRule && /^(?:Learnt|Proposed|Contrast|Extracted)/.test(source.description);
  const failures = evidence.filter(({ excerpt }) => excerpt.includes(' → '));
  const sessions = sessionCount(evidence);
  const agents = new Set(evidence.flatMap(({ agent }) => agent ?? [])).size;
  const signs: [worth: number, ground: string, holds: boolean][] = [
    [WORTH.seen, 'a failure that was seen', failures.length > 0 || byRule],
    [WORTH.model, "a model's word alone", byModel && !failures.length],
    [WORTH.unknown, 'no known source', !byModel && !byRule && !failures.length],
    // A rule names a command only if it saw that command work.
    [
      WORTH.fixed,
      'a fix that was seen to work',
      Boolean(standing?.observed?.worked) ||
        (byRule && !tip.held_because && steps.some((step) => /\b[Rr]un `/.test(step))),
    ],
    [1 - (1 - WORTH.session) ** (Math.min(sessions, MAX_SESSIONS) - 1), count(sessions, 'session'), sessions > 1],
    [WORTH.agent, count(agents, 'agent'), agents > 1],
    [WORTH.person, "a person's approval", standing?.approved === true || source.description === 'Written by hand'],
  ];
  const held = signs.filter(([, , holds]) => holds);
  const latest = [evidence.at(-1)?.date ?? tip.created, tip.effectiveness.last_applied].map(
    (date) => Date.parse(date ?? '') || 0,
  );
  const days = Math.max(...latest) ? Math.max(0, now.getTime() - Math.max(...latest)) / 86_400_000 : 0;
  const belief = 1 - held.reduce((doubt, [worth]) => doubt * (1 - worth), 1);
  return {
    score: Math.round(100 * belief * (0.5 + 0.5 * 0.5 ** (days / HALF_LIFE_DAYS))) / 100,
    grounds: [
      ...held.map(([, ground]) => ground),
      ...(days > HALF_LIFE_DAYS ? [`nothing new in ${Math.floor(days)} days`] : []),
    ],
  };
}

export function describeConfidence(tip: Tip, now: Date): string {
  const { score, grounds } = confidenceOf(tip, now);
  return `${Math.round(100 * score)}%: ${grounds.join(', ')}`;
}
