// A tip as a node with its relations, and back. The node also keeps the tip as it was pushed, which shows what has been
// edited in the graph since.
import { subtaskOfTip } from '../../recall/subtasks';
import { asArray, asObject, asString, parseJson, type JsonObject } from '../../text/json';
import { Problem } from '../../text/problem';
import { citationsOf, pathsOf } from '../../tips/citations';
import { tipFromFields } from '../../tips/fields';
import { countsFrom, talliesOf } from '../../tips/tallies';
import { mergeEvidence, type Match } from '../../tips/tip';
import { canonical, nameList, same, teamTip, type TeamTip } from '../teams/teamTip';

const GRAPH_VERSION = 1;

/** Each relation of a tip, and the label of the node that it leads to. */
export const RELATIONS = {
  ABOUT: 'Topic',
  SERVES: 'Subtask',
  EXPLAINS: 'Error',
  CITES: 'File',
  SEEN_IN: 'Session',
  SUPERSEDED_BY: 'Tip',
  CONTRADICTS: 'Tip',
} as const;
export type Relation = keyof typeof RELATIONS;

export interface Link {
  type: Relation;
  /** The `name` of the node that it leads to, or the `id` of a tip. */
  to: string;
  properties: JsonObject;
}

export interface TipNode {
  properties: JsonObject;
  links: Link[];
}

const PLAIN_FIELDS = `content purpose trigger steps negative_example category priority tags status held_because created
  updated`.split(/\s+/) as (keyof TeamTip)[];
const COUNTS = ['applied_count', 'success_count', 'irrelevant_count', 'last_applied'] as const;
/** Feedback that someone adds to a node's counts is tallied under this name. */
const IN_THE_GRAPH = 'graph';

/** `exists` says which tips have a node, since a relation needs both of its ends. */
export function nodeOf(tip: TeamTip, exists: (id: string) => boolean): TipNode {
  const targets: Partial<Record<Relation, string[]>> = {
    ABOUT: [tip.domain],
    SERVES: nameList([subtaskOfTip(tip)]),
    EXPLAINS: nameList([tip.match?.error]),
    CITES: nameList(pathsOf(tip, citationsOf(tip))),
    SUPERSEDED_BY: nameList([tip.superseded_by])?.filter(exists),
    CONTRADICTS: tip.contradicts?.filter(exists),
  };
  const links = Object.entries(targets).flatMap(([type, names = []]) =>
    names.map((to): Link => ({ type: type as Relation, to, properties: {} })),
  );
  return {
    properties: {
      id: tip.id,
      // Null takes a property away.
      ...Object.fromEntries(PLAIN_FIELDS.map((name) => [name, tip[name] ?? null])),
      ...Object.fromEntries(
        COUNTS.map((name) => [name, tip.effectiveness[name] ?? (name === 'last_applied' ? null : 0)]),
      ),
      pushed: canonical({ tip, targets }),
      version: GRAPH_VERSION,
    },
    links: [
      ...links,
      ...tip.evidence.map(({ session, ...properties }): Link => ({ type: 'SEEN_IN', to: session, properties })),
    ],
  };
}

/** The fields that its relations stand for, where those have been changed. */
function editsByLinks({ links }: TipNode, tip: JsonObject, pushed: JsonObject): JsonObject {
  const edits: JsonObject = {};
  const match: Match = { ...asObject(tip.match) };
  const whenChanged = (type: Relation, apply: (now: string[], added: string[], removed: string[]) => void): void => {
    const now = nameList(links.filter((link) => link.type === type).map(({ to }) => to)) ?? [];
    const was = asArray(pushed[type]).map(asString);
    const [added, removed] = [now.filter((name) => !was.includes(name)), was.filter((name) => !now.includes(name))];
    if (added.length || removed.length) apply(now, added, removed);
  };
  whenChanged('ABOUT', (_, [domain]) => (edits.domain = domain));
  whenChanged('SERVES', (_, [subtask]) => (edits.subtask = subtask));
  whenChanged('EXPLAINS', (_, [error]) => (match.error = error));
  whenChanged('CITES', (_, added, removed) => {
    match.paths = nameList([...(match.paths ?? []).filter((path) => !removed.includes(path)), ...added]);
  });
  whenChanged('SUPERSEDED_BY', (_, [successor]) =>
    Object.assign(edits, {
      superseded_by: successor,
      status: successor ? 'superseded' : 'active',
      contradicts: undefined,
    }),
  );
  return { ...edits, match: Object.values(match).some(Boolean) ? match : undefined };
}

/** Throws a Problem or a FieldError for a node that is no usable tip. */
export function tipOfNode(node: TipNode): TeamTip {
  const { properties, links } = node;
  if (Number(properties.version) > GRAPH_VERSION)
    throw new Problem('a newer Trajectory Tips wrote it; update this one');
  const pushed = asObject(parseJson(asString(properties.pushed)));
  const before = asObject(pushed.tip);
  const pick = (names: readonly string[]): JsonObject =>
    Object.fromEntries(names.map((name) => [name, properties[name]]));
  const fields = {
    ...before,
    ...pick(['id', ...PLAIN_FIELDS]),
    ...editsByLinks(node, before, asObject(pushed.targets)),
    effectiveness: pick(COUNTS),
    evidence: links
      .filter(({ type }) => type === 'SEEN_IN')
      .map(({ to, properties }) => ({ ...properties, session: to })),
  };
  const tip = teamTip(tipFromFields(fields, () => undefined));
  const counts = same(tip.effectiveness, before.effectiveness)
    ? {}
    : countsFrom(talliesOf(tip, IN_THE_GRAPH), tip.id, [tip]);
  return { ...tip, ...counts, evidence: mergeEvidence(tip.evidence) };
}
