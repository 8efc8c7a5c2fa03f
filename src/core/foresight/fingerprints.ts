// Knowing a session that is stuck, or is going the way of one that ended badly.
import { checksumOf } from '../text/checksum';
import { signatureOf } from '../text/errors';
import { code } from '../text/phrases';
import { playedIn, type Trail } from './trail';

export interface RecentCall {
  names: string[];
  /** See `failureKey`. */
  failure?: string;
}

/** Two failures, in this order, that only sessions which ended badly have had. */
export interface BadPath {
  failures: [string, string];
  date: string;
}

export interface Notice {
  /** The same for as long as it is the same trouble. */
  name: string;
  text: string;
}

/** The same for the same command failing in the same way. None where the output names no error. */
export function failureKey(names: string[], error: string): string | undefined {
  return error ? checksumOf(`${names.join()} ${signatureOf(error)}`) : undefined;
}

const LOOP = { times: 3, calls: 12 };
/** The calls of a session that count as its ending, and the span within which a path's two failures lie. */
const ENDING = 20;
const MAX_PATHS = 200;

function pathsIn(keys: (string | undefined)[]): string[] {
  return keys.flatMap((first, i) =>
    first
      ? keys.slice(i + 1, i + ENDING).flatMap((second) => (second && second !== first ? `${first} ${second}` : []))
      : [],
  );
}

export function badPathsIn(trails: Trail[]): BadPath[] {
  const keysOf = (trail: Trail): (string | undefined)[] =>
    playedIn(trail).map(({ names, failure }) => failure && failureKey(names, failure.error));
  const survived = new Set(trails.filter(({ endedBadly }) => !endedBadly).flatMap((trail) => pathsIn(keysOf(trail))));
  const dates = new Map(
    trails
      .filter(({ endedBadly }) => endedBadly)
      .flatMap((trail) => pathsIn(keysOf(trail).slice(-ENDING)).map((path) => [path, trail.end.slice(0, 10)])),
  );
  return [...dates]
    .filter(([path]) => !survived.has(path))
    .slice(-MAX_PATHS)
    .map(([path, date]) => ({ failures: path.split(' ') as [string, string], date }));
}

/** About the last of these calls. It quotes nothing that a tool printed, which could be anyone's words. */
export function noticeFor(recent: RecentCall[], badPaths: BadPath[]): Notice | undefined {
  const { names = [], failure } = recent.at(-1) ?? {};
  if (!failure) return undefined;
  const what = code(names.join(', '));
  const times = recent.slice(-LOOP.calls).filter((call) => call.failure === failure).length;
  if (times >= LOOP.times)
    return {
      name: `loop ${failure}`,
      text: `${what} has failed ${times} times with the same error. Another try is unlikely to help: find the cause, or tell the user.`,
    };
  for (const {
    failures: [first, second],
    date,
  } of badPaths) {
    const earlier = second === failure && recent.slice(-ENDING).find((call) => call.failure === first);
    if (earlier)
      return {
        name: 'bad path',
        text: `This session has hit the same errors as one on ${date} that never got past them: in ${code(earlier.names.join(', '))}, and then in ${what}. Rethink the approach, or tell the user.`,
      };
  }
  return undefined;
}
