// A tip as a node with its relations, and back. The node also keeps the tip as it was pushed, which shows what has been
// edited in the graph since.
import { overturns, topicOfTip } from '../../notes/grouping';
import { subtaskOfTip } from '../../recall/subtasks';
import { groupBy } from '../../text/collections';
import { asArray, asObject, asString, parseJson, type JsonObject } from '../../text/json';
import { Problem } from '../../text/problem';
import { citationsOf, pathsOf } from '../../tips/citations';
import { tipFromFields } from '../../tips/fields';
import { isPosition } from '../../tips/position';
import { countsFrom, talliesOf } from '../../tips/tallies';
import { mergeEvidence, type Match } from '../../tips/tip';
import { canonical, nameList, same, teamTip, type TeamTip } from '../teams/teamTip';

const GRAPH_VERSION = 1;

/** Each relation of a tip, and the label of the node that it leads to. */
export const RELATIONS = {
  ABOUT: 'Topic',
  POSITION_OF: 'Topic',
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

const PLAIN_FIELDS = `content purpose trigger steps negative_example category priority domain tags status held_because
  created updated`.split(/\s+/) as (keyof TeamTip)[];
const COUNTS = ['applied_count', 'success_count', 'irrelevant_count', 'last_applied'] as const;
/** Feedback that someone adds to a node's counts is tallied under this name. */
const IN_THE_GRAPH = 'graph';

/** What a tip's node must know of the others. It comes from the graph's tips alone, so all teammates agree on it. */
export interface Surroundings {
  /** The tips that have a node, since a relation needs both of its ends. */
  ids: Set<string>;
  /** By the id of the tip that took their place. */
  superseded: Map<string | undefined, TeamTip[]>;
}

/** `tips` is by id, with none for a node that is not usable. */
export function surroundingsOf(tips: Map<string, TeamTip | undefined>): Surroundings {
  const ended = [...tips.values()].flatMap((tip) => (tip?.status === 'superseded' ? tip : []));
  return { ids: new Set(tips.keys()), superseded: groupBy(ended, ({ superseded_by }) => superseded_by) };
}

/** As in a note: the last period of a thread. A twin that a merge took in was no earlier period. */
function isCurrentPosition(tip: TeamTip, { superseded }: Surroundings): boolean {
  const replaces = (earlier: TeamTip): boolean => !tip.aliases?.includes(earlier.id) && overturns(tip, earlier);
  return tip.status === 'active' && (isPosition(tip) || Boolean(superseded.get(tip.id)?.some(replaces)));
}

export function nodeOf(tip: TeamTip, surroundings: Surroundings): TipNode {
  const exists = (id: string): boolean => surroundings.ids.has(id);
  const topic = topicOfTip(tip);
  const targets: Partial<Record<Relation, string[]>> = {
    ABOUT: [topic],
    POSITION_OF: isCurrentPosition(tip, surroundings) ? [topic] : undefined,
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

export const keyOfLink = ({ type, to, properties }: Link): string => canonical([type, to, properties.id]);

/** Whether writing `node` would change nothing of ours in the one that is there. */
export function isUpToDate(there: TipNode, node: TipNode): boolean {
  // A relation to a node with no name stands for nothing, and is left alone.
  const linksOf = ({ links }: TipNode): string[] | undefined => nameList(links.filter(({ to }) => to).map(keyOfLink));
  return (
    there.properties.pushed === node.properties.pushed &&
    same(linksOf(there), linksOf(node)) &&
    same(tipOfNode(there), tipOfNode(node))
  );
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
  // A tip's topic is its subtask, or else its domain. Every tip has one, so taking the relation away changes nothing.
  whenChanged('ABOUT', (_, [topic]) => topic && (edits[asArray(pushed.SERVES).length ? 'subtask' : 'domain'] = topic));
  whenChanged('SERVES', (_, [subtask]) => (edits.subtask = subtask ?? edits.subtask));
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
