import { code, oneLine } from '../../text/phrases';
import { portable } from '../examples';
import type { Rule } from '../rule';

export const unquotedGlob: Rule<{ word: string }> = {
  name: 'unquoted-glob',

  spot({ step, session }) {
    const word = /(?:zsh|\(eval\))(?::\d+)?: no matches found: (\S+)/.exec(step.output)?.[1];
    if (!word || !step.command?.includes(word.slice(-12))) return undefined;
    // In a URL, a flag or `pkg[extra]` the character was never meant as a glob. That is the mistake that comes back.
    const meant = !/[?[]|^-/.test(word);
    const short = oneLine(portable(word, session.cwd).replace(/^.{20,}(?=\/[^/]*\?)/, '…'), 60);
    return { lesson: 'zsh', facts: { word: short }, needs: meant ? 2 : 1 };
  },

  write: ({ word }) => ({
    category: 'recovery',
    domain: 'shell',
    content:
      'The shell here is zsh: an unquoted `?`, `*` or `[` that matches no file stops the command with "no matches found".',
    trigger: 'Passing a URL, a pattern or a glob that may match nothing',
    steps: [
      'Put quotes round URLs and patterns that are meant for the program',
      'Use `find` for files that may not exist',
    ],
    negative_example: `An unquoted ${code(word)}`,
    tags: ['zsh', 'quoting', 'glob'],
    match: { unquoted: true, error: 'no matches found' },
  }),
};
