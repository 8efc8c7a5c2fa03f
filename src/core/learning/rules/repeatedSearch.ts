import { code } from '../../text/phrases';
import { describeCall, isCall, type Call } from '../../transcripts/session';
import { slashed, withinProject } from '../../text/paths';
import { nextCalls, stagesIn, succeeded } from '../moment';
import { outlineOf } from '../outline';
import type { Rule } from '../rule';

/** A name, and not a pattern, that a search looked for. */
function soughtBy(call: Call): string | undefined {
  const [stage] = stagesIn(call).filter(({ program }) => program !== 'cd');
  const operand =
    stage && /^(?:rg|grep|fd)$/.test(stage.program)
      ? stage.args.find((arg) => !arg.startsWith('-'))
      : stage?.program === 'find'
        ? stage.args[stage.args.indexOf('-name') + 1]
        : undefined;
  const pattern = call.action === 'search' ? (call.input?.pattern ?? call.input?.query) : operand;
  const name = pattern
    ?.replace(/^(?:\*\*\/)?\*?|\*+$/g, '')
    .replace(/^(?:func|function|class|def|type|interface) /, '');
  return name && /^[A-Za-z_][\w.-]{5,}$/.test(name) ? name : undefined;
}

/** The same search, leading to the same file, in one session after another. */
export const repeatedSearch: Rule<{ name: string; file: string }> = {
  name: 'repeated-search',
  guessesFix: true,

  spot(moment) {
    if (moment.step.action !== 'search' && !outlineOf(moment.step).searches) return undefined;
    const opened = nextCalls(moment, 2).find((call) => call.action === 'read' && succeeded(call));
    const name = opened && soughtBy(moment.step);
    if (!name) return undefined;
    const path = slashed(describeCall(opened).slice(opened.tool.length + 1));
    const file = path && (/^(?:\/|[a-z]:)/.test(path) ? withinProject(path, moment.session.cwd) : path);
    // A search inside a file that was already known is reading, not looking for it.
    const known =
      file &&
      [...moment.before.filter(isCall), moment.step].some((call) =>
        slashed(Object.values(call.input ?? {}).join(' ') + (call.command ?? '')).includes(file),
      );
    if (!file || known || !slashed(moment.step.output).includes(file)) return undefined;
    return { lesson: name, facts: { name, file }, needs: 3, fix: file };
  },

  write: ({ name, file }) => ({
    category: 'optimization',
    domain: 'navigation',
    content: `Searches for ${code(name)} end at ${code(file)}, session after session. Open that file directly.`,
    trigger: `Looking for ${code(name)}`,
    steps: [`Open ${code(file)}`],
    negative_example: `Searching the tree for ${code(name)} again`,
    match: { paths: [file] },
  }),
};
