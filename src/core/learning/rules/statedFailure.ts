import { code, oneLine, sentences } from '../../text/phrases';
import { isCall, type Step } from '../../transcripts/session';
import { isInlineScript, workIn } from '../commands';
import { exampleOf, matchOf, portable, programIn } from '../examples';
import { difference } from '../fixes';
import type { Rule } from '../rule';

const COMPLAINT =
  /\b(?:fail(?:s|ed)|(?:is|are|was)(?:n't| not) (?:an? )?(?:available|installed|supported|found|recogni[sz]ed|valid|on)|does(?:n't| not) (?:exist|have|support|accept|recogni[sz]e|work)|did(?:n't| not) work|not found|no such|unknown|unrecogni[sz]ed|unsupported|has no)\b/i;

/** What the agent said between a call and the next one, where that is a complaint. */
function complaintIn(steps: Step[]): string | undefined {
  const next = steps.findIndex((step) => isCall(step) || step.type === 'prompt');
  return steps
    .slice(0, next < 0 ? undefined : next)
    .flatMap((step) => (isCall(step) ? [] : sentences(step.text)))
    .find((sentence) => COMPLAINT.test(sentence));
}

/** With no results on record, the agent's own words and its retry are all the evidence there is. */
export const statedFailure: Rule<{ name: string; command: string; fix: string; said: string }> = {
  name: 'stated-failure',
  guessesFix: true,

  spot({ step, after, session }) {
    const said = complaintIn(after);
    const position = after.findIndex((next) => isCall(next) && next.command !== undefined);
    const retry = after[position];
    if (
      !said ||
      !retry ||
      !isCall(retry) ||
      after.slice(0, position).some((next) => isCall(next) && next.action === 'edit')
    )
      return undefined;
    if (complaintIn(after.slice(position + 1))) return undefined;
    const words = said.split(/[^\w.:-]+/).map((word) => word.replace(/[.:]$/, ''));
    for (const stage of workIn(step).filter((each) => !isInlineScript(each))) {
      for (const next of workIn(retry)) {
        const { added, removed } = difference(stage, next);
        const changes = added.length + removed.length;
        if (
          !changes ||
          changes > 3 ||
          removed.length === stage.words.length ||
          removed.some((word) => word.includes('/'))
        )
          continue;
        const facts = {
          name: stage.name,
          command: exampleOf(stage, session.cwd),
          fix: exampleOf(next, session.cwd),
          said: oneLine(portable(said, session.cwd), 160),
        };
        const namesCulprit = removed.some((word) => words.includes(word));
        return {
          lesson: `${stage.name} ${removed.join(' ')}`,
          facts,
          needs: namesCulprit ? 1 : 2,
          fix: added.join(' '),
        };
      }
    }
    return undefined;
  },

  write: ({ name, command, fix, said }) => ({
    category: 'recovery',
    domain: programIn(name),
    content: `Use ${code(fix)} here, not ${code(command)}. The agent that tried it reported: "${said}"`,
    trigger: `Running ${code(name)}`,
    steps: [`Run ${code(fix)}`],
    negative_example: code(command),
    tags: [programIn(name)],
    match: matchOf(name),
  }),
};
