// VS Code stores a chat as a snapshot, followed by changes to it.
import { asArray, asNumber, isObject, type JsonObject } from '../../text/json';

export const SNAPSHOT = 0;
const SET = 1;
export const PUSH = 2;
const DELETE = 3;

/** Changes the chat in place and gives it back. A change whose path leads nowhere is skipped. */
export function applyPatch(chat: unknown, { kind, k: path, v: value, i: keep }: JsonObject): unknown {
  if (kind === SNAPSHOT) return value;
  const key = asArray(path).at(-1);
  const parent = asArray(path).slice(0, -1).reduce(childOf, chat);
  if (!canHold(parent, key)) return chat;
  const fields = parent as Record<string | number, unknown>;
  if (kind === SET || kind === DELETE) {
    fields[key] = kind === SET ? value : undefined;
  } else if (kind === PUSH) {
    const items = asArray(childOf(parent, key));
    items.splice(Math.max(0, asNumber(keep) ?? items.length));
    for (const item of asArray(value)) items.push(item);
    fields[key] = items;
  }
  return chat;
}

/** The path comes from the file: it must not reach a prototype, or stretch an array to billions of holes. */
function canHold(parent: unknown, key: unknown): key is string | number {
  if (Array.isArray(parent)) return typeof key === 'number' && key >= 0 && key <= parent.length;
  return isObject(parent) && typeof key === 'string' && !(key in Object.prototype);
}

function childOf(parent: unknown, key: unknown): unknown {
  return canHold(parent, key) ? (parent as Record<string | number, unknown>)[key] : undefined;
}
