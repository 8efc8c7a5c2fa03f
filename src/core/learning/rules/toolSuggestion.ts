import { signatureOf } from '../../text/errors';
import { code } from '../../text/phrases';
import { exampleOf, matchOf, programIn, quote } from '../examples';
import { culpritOf } from '../failures';
import { errorOf, nextCalls, succeeded } from '../moment';
import type { Rule } from '../rule';
import { repairLesson } from './repair';

const SUGGESTION = /\b(?:run(?:ning)?|try|use|with|via)\b:? [`'"]([a-z][\w.-]*(?: [^`'"\n]{1,80})?)[`'"]/i;

/** A log that ends at its failure, as CI's does, holds no fix. What the tool itself suggests is worth a review. */
export const toolSuggestion: Rule<{ name: string; command: string; error: string; suggestion: string }> = {
  name: 'tool-suggestion',

  spot(moment) {
    const { step, session } = moment;
    const isLog = ['github-actions', 'text'].includes(session.format);
    if (!isLog || (session.format === 'text' && nextCalls(moment).some(succeeded))) return undefined;
    const stage = culpritOf(step);
    const suggestion = SUGGESTION.exec(step.output)?.[1];
    if (!stage || !suggestion?.includes(' ') || /--help|\bhelp\b/.test(suggestion)) return undefined;
    const error = errorOf(step);
    return {
      lesson: repairLesson(stage, signatureOf(error)),
      facts: {
        name: stage.name,
        command: exampleOf(stage, session.cwd),
        error: error.split(/(?<=\.) (?=[A-Z])/)[0] ?? error,
        suggestion,
      },
      needs: 1,
      hold: "no fix was seen: the step is the tool's own suggestion",
    };
  },

  write: ({ name, command, error, suggestion }) => ({
    category: 'recovery',
    domain: programIn(name),
    content: `${code(command)} fails with ${quote(error)}. The tool suggests ${code(suggestion)}.`,
    trigger: `${code(name)} fails with ${quote(error)}`,
    steps: [`Run ${code(suggestion)}`],
    tags: [programIn(name)],
    match: matchOf(name, { error: signatureOf(error) }),
  }),
};
