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

export function judgeQuestion(
  matches: PastMatch[],
): Question<{ verdicts: { match: number; verdict: Label['verdict'] }[] }> {
  return {
    instructions:
      'In each match, a tip could have been shown to a coding agent between the calls BEFORE and AFTER. Judge it with hindsight. "helpful": it would have spared a mistake or wasted work in the calls after. "harmful": following it would have made things worse. "false_alarm": it had no bearing on them.',
    material: matches
      .map(({ tip, before, after }, i) =>
        [
          `MATCH ${i + 1}`,
          `TIP: ${describeTip(tip)}`,
          'BEFORE:',
          ...before.map(describePastCall),
          'AFTER:',
          ...after.map(describePastCall),
        ].join('\n'),
      )
      .join('\n\n'),
    shape: z.object({
      verdicts: z.array(z.object({ match: z.int(), verdict: z.enum(['helpful', 'harmful', 'false_alarm']) })),
    }),
  };
}

export const FIRST_PROMPT =
  'Choose a tip for a call if an agent that has just made that call is likely to need the tip soon.';

export function selectionQuestion(
  prompt: string,
  calls: string[],
  tips: Tip[],
): Question<{ choices: { call: number; tip: number; chance: number }[] }> {
  const numbered = (lines: string[]): string => lines.map((line, i) => `${i + 1}. ${line}`).join('\n');
  return {
    instructions:
      "Follow the SELECTION RULE to pair a coding agent's calls with the tips that it will need within its next ten calls. Give each pair a chance from 0 to 1, and leave out unlikely pairs.",
    material: `SELECTION RULE:\n${prompt}\n\nCALLS:\n${numbered(calls)}\n\nTIPS:\n${numbered(tips.map(describeTip))}`,
    shape: z.object({ choices: z.array(z.object({ call: z.int(), tip: z.int(), chance: z.number() })) }),
  };
}

export function reflectionQuestion(prompt: string, faults: string[]): Question<{ rule: string }> {
  return {
    instructions:
      "This selection rule pairs a coding agent's calls with tips that it will soon need. Reflect on why it made these errors, and write a better rule of at most 200 words. State what holds in general; do not list the cases.",
    material: `RULE:\n${prompt}\n\nERRORS:\n${faults.join('\n')}`,
    shape: z.object({ rule: z.string() }),
  };
}
