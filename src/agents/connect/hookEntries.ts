// Our entries in the text of an agent's settings file.
import { findNodeAtLocation, getNodeValue, type Node } from 'jsonc-parser';
import type { JsonObject } from '../../core/text/json';
import { Problem } from '../../core/text/problem';
import { append, remove, treeOf } from './jsonEdits';
import { LAUNCHER_NAME } from './launcher';

const at = (text: string, ...path: string[]): Node | undefined => findNodeAtLocation(treeOf(text), path);
const jsonOf = (node: Node): string => JSON.stringify(getNodeValue(node));
const isOurs = (handler: Node): boolean =>
  String(findNodeAtLocation(handler, ['command'])?.value).includes(LAUNCHER_NAME);

/** Each of our handlers, or its whole group where it is alone in one. */
function ours(text: string): { event: string; node: Node }[] {
  return (at(text, 'hooks')?.children ?? []).flatMap(({ children: [key, list] = [] }) =>
    (list?.children ?? []).flatMap((item) => {
      const handlers = findNodeAtLocation(item, ['hooks'])?.children ?? [item];
      const mine = handlers.filter(isOurs);
      return (mine.length && mine.length === handlers.length ? [item] : mine).map((node) => ({
        event: String(key?.value),
        node,
      }));
    }),
  );
}

/** Whether the file has exactly these entries of ours, by event. */
export function hasEntries(text: string, wanted: Record<string, JsonObject>): boolean {
  return withEntries(text, wanted) === text;
}

/** The keys under which our entries would go that are there, and empty. */
export function emptyKeys(text: string): string[] {
  const hooks = at(text, 'hooks');
  const events = (hooks?.children ?? []).flatMap(({ children: [key, list] = [] }) =>
    list?.children?.length ? [] : String(key?.value),
  );
  return hooks?.children?.length === 0 ? ['hooks'] : events;
}

function without(
  text: string,
  isUnwanted: (event: string, node: Node, earlier: Node[]) => boolean,
  kept: string[],
): string {
  const found = ours(text);
  const entry = found.find(({ event, node }, i) =>
    isUnwanted(
      event,
      node,
      found.slice(0, i).flatMap((other) => (other.event === event ? other.node : [])),
    ),
  );
  if (!entry) return text;
  let edited = remove(text, entry.node);
  for (const path of [['hooks', entry.event], ['hooks']]) {
    const node = at(edited, ...path);
    if (node?.children?.length === 0 && !kept.includes(path.at(-1) ?? '')) edited = remove(edited, node);
  }
  return without(edited, isUnwanted, kept);
}

export function withoutEntries(text: string, keptEmpty: string[]): string {
  return without(text, () => true, keptEmpty);
}

/** An entry that is already right stays where it is, and new ones go last: Codex keeps its approvals by position. */
export function withEntries(text: string, wanted: Record<string, JsonObject>, keptEmpty: string[] = []): string {
  const isWrong = (event: string, node: Node, earlier: Node[]): boolean =>
    earlier.length > 0 || jsonOf(node) !== JSON.stringify(wanted[event]);
  let edited = without(text, isWrong, keptEmpty);
  for (const [event, entry] of Object.entries(wanted)) {
    if (ours(edited).some((each) => each.event === event)) continue;
    const [hooks, list] = [at(edited, 'hooks'), at(edited, 'hooks', event)];
    if (hooks && hooks.type !== 'object') throw new Problem('its "hooks" is not an object');
    if (list && list.type !== 'array') throw new Problem(`its "hooks.${event}" is not a list`);
    if (list) edited = append(edited, list, entry);
    else
      edited = hooks
        ? append(edited, hooks, [entry], event)
        : append(edited, treeOf(edited), { [event]: [entry] }, 'hooks');
  }
  return edited;
}
