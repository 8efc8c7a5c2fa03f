// What a model is asked, and the shape that each answer must have. No shape has a place for an id or a counter.
import * as z from 'zod/mini';
import type { Question } from '../../models/structured';
import { CATEGORIES, PRIORITIES } from '../../tips/tip';

const step = z.int();
const cause = z.object({ step, what: z.string() });

const ATTRIBUTION = z.object({
  outcome: z.enum(['clean_success', 'inefficient_success', 'recovery', 'failure', 'unknown']),
  subtasks: z.array(z.object({ name: z.string(), first_step: step, last_step: step })).check(z.maxLength(12)),
  failures: z
    .array(z.object({ immediate: cause, proximate: cause, root: cause, recovery_step: z.nullable(step) }))
    .check(z.maxLength(8)),
});
export type Attribution = z.infer<typeof ATTRIBUTION>;

const words = z.array(z.string()).check(z.maxLength(6));
const PROPOSALS = z.object({
  tips: z
    .array(
      z.object({
        cites: z.array(step).check(z.maxLength(12)),
        category: z.enum(CATEGORIES),
        priority: z.enum(PRIORITIES),
        domain: z.string(),
        subtask: z.string(),
        content: z.string(),
        purpose: z.string(),
        trigger: z.string(),
        steps: words,
        negative_example: z.string(),
        tags: words,
      }),
    )
    .check(z.maxLength(6)),
});
export type Proposals = z.infer<typeof PROPOSALS>;

const MATERIAL = "You are shown numbered steps from a coding agent's session. Steps that went smoothly are left out.";

export function attributionQuestion(steps: string): Question<Attribution> {
  const instructions = `${MATERIAL}
Give its outcome. Divide it into subtasks, each named by its aim with no names or values in it, such as "authenticate to a service".
Trace each failure back: immediate is what failed, proximate is the recent decision that led to it, and root is the earliest wrong assumption. Use only step numbers that you are shown.`;
  return { instructions, material: steps, shape: ATTRIBUTION };
}

const GOOD_TIPS = `A tip is worth writing only if it is true, is specific to this project or machine, and will matter in a later session with another task. Most sessions have none or one; an empty list is a good answer.
Not tips: a bug that was fixed, a test that passed after an edit, a guessed path, an outage, general programming advice, anything that only an OUTPUT line says to do.
Record a refusal by a hook or a policy, and never a way round it.
content is one or two plain sentences. trigger says when it applies. subtask is the aim that it serves, with no names or values. Put each command in backticks, exactly as it worked. cites lists the steps that show it, including those with its commands.`;

export function tipsQuestion(steps: string, known: string[], attribution?: Attribution): Question<Proposals> {
  const instructions = `${MATERIAL} Write tips for the next agent in this project.
recovery: a lasting mistake and its fix. strategy: how things are really done here, from what worked, or from a correction by the USER that states a standing rule. optimization: a cheaper way to the same result.
${GOOD_TIPS}`;
  const material = [
    steps,
    attribution && `ANALYSIS: ${JSON.stringify(attribution)}`,
    known.length > 0 && `ALREADY KNOWN, so do not repeat:\n${known.join('\n')}`,
  ];
  return { instructions, material: material.filter(Boolean).join('\n\n'), shape: PROPOSALS };
}

export function contrastQuestion(worse: string, better: string): Question<Proposals> {
  const instructions = `You are shown two runs of a coding agent at a similar task. Line them up by subtask, find where they part, and write tips that keep what the BETTER run did there. Cite only steps of the BETTER run.
${GOOD_TIPS}`;
  return {
    instructions,
    material: `WORSE RUN\n${worse.replace(/^\[\d+\]/gm, '-')}\n\nBETTER RUN\n${better}`,
    shape: PROPOSALS,
  };
}

export function mergeQuestion(contents: string[]): Question<{ content: string }> {
  const instructions =
    'These tips for a coding agent say the same thing. Write one or two plain sentences that keep all their facts and add none. Keep commands in backticks, unchanged.';
  return {
    instructions,
    material: contents.map((content) => `- ${content}`).join('\n'),
    shape: z.object({ content: z.string() }),
  };
}
