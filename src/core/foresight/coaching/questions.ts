// What a model is asked, to label past matches and to evolve the selection prompt.
import * as z from 'zod/mini';
import type { Question } from '../../models/structured';
import { oneLine } from '../../text/phrases';
import type { Tip } from '../../tips/tip';
import type { Label } from '../predictors/predictor';
import { describePastCall, type PastCall } from '../trail';

export const describeTip = ({ content, steps }: Tip): string => oneLine([content, ...steps].join(' '), 400);

export interface PastMatch {
  tip: Tip;
  before: PastCall[];
  after: PastCall[];
}

/** With one call's line cut to this, the longest match fits a local model's room. */
const CALL_LENGTH = 200;

export function describeMatch({ tip, before, after }: PastMatch): string {
  const lines = (calls: PastCall[]): string[] => calls.map((call) => oneLine(describePastCall(call), CALL_LENGTH));
  return [`TIP: ${describeTip(tip)}`, 'BEFORE:', ...lines(before), 'AFTER:', ...lines(after)].join('\n');
}

/** The reply has a field for each match. Given a list to fill, a small model goes on until it is cut off. */
export function judgeQuestion(matches: PastMatch[]): Question<Record<string, Label['verdict']>> {
  const verdict = z.enum(['helpful', 'harmful', 'false_alarm']);
  return {
    instructions:
      'In each match, a tip could have been shown to a coding agent between the calls BEFORE and AFTER. Judge it with hindsight. "helpful": it would have spared a mistake or wasted work in the calls after. "harmful": following it would have made things worse. "false_alarm": it had no bearing on them.',
    material: matches.map((match, i) => `MATCH ${i + 1}\n${describeMatch(match)}`).join('\n\n'),
    shape: z.object(Object.fromEntries(matches.map((_, i) => [i + 1, verdict]))),
  };
}

export const FIRST_PROMPT =
  'Choose a tip for a call if an agent that has just made that call is likely to need the tip soon.';

const CALLS_PER_TIP = 6;

/**
 * The reply has a field for each tip, with the numbers of its calls. The limits are for a provider that enforces the
 * schema; a reply that exceeds them is still of use.
 */
export function selectionQuestion(
  prompt: string,
  calls: string[],
  tips: Tip[],
): Question<Record<string, { calls: number[]; chance: number }>> {
  const numbered = (lines: string[]): string => lines.map((line, i) => `${i + 1}. ${line}`).join('\n');
  const choice = z.object({
    calls: z
      .array(z.int().check(z.meta({ minimum: 1, maximum: calls.length })))
      .check(z.meta({ maxItems: CALLS_PER_TIP })),
    chance: z.int().check(z.meta({ minimum: 0, maximum: 100 })),
  });
  return {
    instructions:
      'For each of the TIPS, follow the SELECTION RULE to choose the numbers of the CALLS after which a coding agent will need it within ten calls, and give the chance of that in percent.',
    material: `SELECTION RULE:\n${prompt}\n\nCALLS:\n${numbered(calls)}\n\nTIPS:\n${numbered(tips.map(describeTip))}`,
    shape: z.object(Object.fromEntries(tips.map((_, i) => [i + 1, choice]))),
  };
}

export const MAX_PROMPT = 1200;

export function reflectionQuestion(prompt: string, faults: string[], room: number): Question<{ rule: string }> {
  return {
    instructions:
      "This selection rule pairs a coding agent's calls with tips that it will soon need. Reflect on why it made these errors, and write a better rule of at most 150 words. State what holds in general; do not list the cases.",
    material: `RULE:\n${prompt}\n\nERRORS:\n${faults.join('\n')}`.slice(0, room),
    shape: z.object({ rule: z.string().check(z.meta({ maxLength: MAX_PROMPT })) }),
  };
}
