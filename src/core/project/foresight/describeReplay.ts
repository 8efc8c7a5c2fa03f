// A replay as Markdown, which reads as well in a terminal as in the editor.
import { count } from '../../text/phrases';
import { table } from '../../text/table';
import type { Replay } from './replay';

export function describeReplay({ sessions, calls, repeats, lostCalls, lostTokens, methods, trials }: Replay): string {
  if (!sessions) return 'There is no session to replay. Learn from some first.';
  const share = (covered: number): string => (repeats ? `${covered} (${Math.round((100 * covered) / repeats)}%)` : '0');
  return [
    `${count(sessions, 'session')} and ${count(calls, 'call')} were replayed in order, each with only the tips learnt before it.`,
    repeats
      ? `${count(repeats, 'mistake')} repeated one that had been learnt. They lost ${count(lostCalls, 'call')} and about ${count(lostTokens, 'token')}.`
      : 'No mistake that had been learnt was repeated.',
    '',
    table(
      [
        'Method',
        'Repeats covered',
        'By a briefing as long',
        'Calls early',
        'False alarms',
        'Tokens a session',
        'Calls still lost',
        'Tokens still lost',
      ],
      methods.map((each) => [
        each.name,
        share(each.covered),
        each.briefingAtEqualTokens.toFixed(1),
        each.callsEarly ?? '',
        `${each.falseAlarms} of ${each.deliveries}`,
        Math.round(each.tokensPerSession),
        each.lostCalls,
        each.lostTokens,
      ]),
    ),
    '',
    'Covered means that the tip was in context beforehand. It does not show that the agent would have obeyed it.',
    '',
    table(
      ['Predictor', 'Against the baseline', 'In your hooks'],
      trials.map(({ name, lift, weight }) => [
        name,
        lift === undefined ? 'too little data' : `${lift.toFixed(2)}x`,
        weight ? `${Math.round(100 * weight)}% of the say` : 'off',
      ]),
    ),
    '',
    'The last two need training with a model.',
  ].join('\n');
}
