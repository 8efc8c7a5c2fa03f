// Most failures teach nothing. This sorts them by cause.
import { showsOwnError } from '../text/errors';
import type { Stage } from '../text/shell';
import type { Call } from '../transcripts/session';
import { isCheck, isInlineScript, workIn } from './commands';
import { errorOf, perCall, stagesIn } from './moment';

export type Cause =
  | 'no match' // a search or a comparison that found nothing
  | 'tool misuse' // the agent's own tools: an edit before a read, text not found
  | 'outage' // passes by itself
  | 'path' // a guessed file
  | 'state' // true of this branch or this hour only
  | 'code' // the check did its job
  | 'other';

export const OUTAGE =
  /timed? ?out|ETIMEDOUT|ECONNRESET|EAI_AGAIN|could not resolve host|temporar(?:y|ily)|rate limit|\b(?:HTTP|status(?: code)?|error):? (?:429|50[0234])\b|service unavailable|bad gateway|connection reset|network is unreachable|try again later|\bpending\b|killed|index\.lock|could not lock/i;
const PATH =
  /no such file|does not exist|cannot find (?:the )?(?:path|file)|ENOENT|did not match any|FileNotFoundError|not a directory|is a directory|can't (?:read|open)|cannot (?:access|stat|open)/i;
const STATE =
  /conflict|already (?:exists|claimed|used|checked|been)|nothing to commit|no changes added|fast-forward|diverge|\[rejected\]|fetch first|failed to push|would be overwritten|uncommitted|unstaged|not fully merged|no upstream|no tracking information|remote ref|unknown revision|invalid reference|not mergeable|\b404\b|\bno (?:\w+ ){1,3}(?:found|running|matching|reported)|can't find|not found$/i;
/** A check can also fail before it gets to the code. */
const NOT_THE_CODE =
  /command not found|: not found$|(?:unknown|unrecognized|unexpected) (?:flag|option|argument|(?:sub)?command)|not defined: -|not recognized|connection refused|ECONNREFUSED|could not connect|can't connect|cannot connect|already in use|EADDRINUSE|permission denied|EACCES|out of memory|ModuleNotFoundError|no module named|is not set|environment variable|must be set|unsupported|requires? (?:node|python|go|java|rust)|ERR_OSSL|exec format|relation .* does not exist|no such table|not (?:been )?(?:initiali[sz]ed?|generated)|missing script|configured to use/i;

export const causeOfFailure = perCall((call): Cause => {
  const error = errorOf(call);
  if (call.command === undefined) return call.action === 'other' && OUTAGE.test(error) ? 'outage' : 'tool misuse';
  const work = workIn(call);
  if (!work.length && !showsOwnError(call.command, call.output)) return 'no match';
  const checks = work.some(isCheck) || /pre-(?:commit|push)|husky|lefthook/.test(call.output);
  if (NOT_THE_CODE.test(error) && work.length) return 'other';
  // When `cd web && npm test` fails at the `cd`, no check has run.
  const beforeChecks = stagesIn(call).some((stage) => !work.includes(stage) && error.startsWith(`${stage.program}: `));
  if (checks && !beforeChecks) return 'code';
  if (
    OUTAGE.test(error) ||
    (call.outcome.kind === 'failed' && [124, 130, 137, 143].includes(call.outcome.exitCode ?? 0))
  )
    return 'outage';
  if (PATH.test(error)) return 'path';
  return STATE.test(error) || /^CONFLICT|would be overwritten/m.test(call.output) ? 'state' : 'other';
});

/** Failures that a person would want to hear of. */
export function isNotable(call: Call): boolean {
  if (call.outcome.kind === 'rejected') return call.outcome.by === 'policy';
  return call.outcome.kind === 'failed' && !['no match', 'tool misuse'].includes(causeOfFailure(call));
}

/** The stage of a failed command line that failed, where that can be told. The culprit is often not the first. */
export function culpritOf(call: Call): Stage | undefined {
  const error = errorOf(call);
  const own = stagesIn(call).find(({ program }) => error.startsWith(`${program}: `));
  if (own) return own;
  const work = workIn(call).length
    ? workIn(call)
    : stagesIn(call).filter(({ program }) => !/^(?:cd|echo|head|tail)$/.test(program));
  if (new Set(work.map(({ name }) => name)).size <= 1) return work[0];
  const scripts = /Traceback|File "<(?:string|stdin)>"|\[eval\]/.test(call.output) ? work.filter(isInlineScript) : [];
  const named = work.filter(
    (stage) => call.output.includes(`"${stage.subcommand.at(-1)}"`) || call.output.includes(stage.name),
  );
  return [scripts, named].find((stages) => new Set(stages.map(({ name }) => name)).size === 1)?.[0];
}
