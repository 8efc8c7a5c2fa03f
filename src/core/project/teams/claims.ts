// Where a tip says that it holds: on which platforms, and for which agents.
import { AXES, namedIn, SPELLINGS, type Axis } from '../../tips/scope';
import type { TeamTip } from './teamTip';

export type Claim = Partial<Record<Axis, string[]>>;

const PLACE = AXES.flatMap((axis) => Object.values(SPELLINGS[axis]).map(({ source }) => source)).join('|');
/** "On Windows", "with Codex or Cursor". A bare name is often only the subject: "the Linux build". */
const CONDITION = new RegExp(
  String.raw`\b(?:on|in|under|with|for|using) (?:${PLACE})(?:(?:,| or| and) (?:${PLACE}))*(?=[,.:;]|$| (?:use|run|always|never|do|don't|avoid|only|the|you|it)\b)[,:]?`,
  'gi',
);

/** The advice itself, so that two tips can be compared whatever places they name. */
export function withoutPlaces(text: string): string {
  return text.replace(CONDITION, '').trim() || text;
}

/** With `stated`, only what the tip's scope, words or tags say. Otherwise a tip about an agent's tool is that agent's. */
export function claimOf(
  {
    scope,
    content,
    trigger,
    tags = [],
    match,
    source,
  }: Pick<TeamTip, 'scope' | 'content' | 'trigger'> & Partial<TeamTip>,
  { stated = false } = {},
): Claim {
  const conditions = [...(content.match(CONDITION) ?? []), ...(trigger.match(CONDITION) ?? []), ...tags];
  const learntFrom =
    !stated && match?.tool && !match.program ? /\(([^()]+)\)$/.exec(source?.description ?? '')?.[1] : '';
  const claim: Claim = {};
  for (const axis of AXES) {
    const named = namedIn(axis, conditions);
    const names = scope?.[axis] ?? (named.length || !learntFrom ? named : namedIn(axis, [learntFrom]));
    if (names.length) claim[axis] = names;
  }
  return claim;
}
