// Sessions told as a list of calls, and written as Claude Code writes them.
import { jsonLines } from './folders';

export const passes = (command, output = '', more = {}) => ({ tool: 'Bash', input: { command }, output, ...more });
export const fails = (command, output, more = {}) => ({
  ...passes(command, `Exit code 1\n${output}`, more),
  isError: true,
});
export const refused = (command, output) => ({ ...passes(command, output), isError: true });
export const uses = (tool, input, output = '', isError = false) => ({ tool, input, output, isError });
export const edits = (path) => uses('Edit', { file_path: path }, 'The file has been updated.');
export const says = (text) => ({ text });

let sessions = 0;

/** Each session is a day after the last, and has its own ids. `more` adds steps that go on from the first ones. With `now`, it starts that many milliseconds from now. */
export function startSession({ cwd = '/home/dev/shop', prompt = 'Get on with it', now } = {}) {
  const sessionId = `session-${process.pid}-${++sessions}`;
  // A day each, from far enough back that the last of a whole run is still in the past.
  let time = now === undefined ? Date.UTC(2020, 0, 1) + sessions * 86_400_000 : Date.now() + now;
  let calls = 0;
  const record = (type, content, { folder = '', seconds = 1 } = {}) => ({
    type,
    sessionId,
    cwd: folder ? `${cwd}/${folder}` : cwd,
    timestamp: new Date((time += seconds * 1000)).toISOString(),
    message: { role: type, content },
  });
  const recordsOf = ({ text, tool, input, output, isError, folder, seconds }) => {
    if (text) return [record('assistant', [{ type: 'text', text }])];
    const id = `toolu_${sessionId}_${++calls}`;
    return [
      record('assistant', [{ type: 'tool_use', id, name: tool, input }], { folder }),
      record('user', [{ type: 'tool_result', tool_use_id: id, content: output, is_error: isError }], {
        folder,
        seconds,
      }),
    ];
  };
  return {
    id: sessionId,
    opening: jsonLines([record('user', prompt)]),
    more: (...steps) => jsonLines(steps.flatMap(recordsOf)),
  };
}

export function storyIn(options, ...steps) {
  const session = startSession(options);
  return session.opening + session.more(...steps);
}

export const story = (...steps) => storyIn({}, ...steps);

/** A mistake that gives one active tip from one sighting. */
export const wrongFlag = (program = 'dbmate status', flag = '--timing') => [
  fails(`${program} ${flag}`, `Error: unknown flag: ${flag}`),
  passes(`${program} --verbose`),
];
