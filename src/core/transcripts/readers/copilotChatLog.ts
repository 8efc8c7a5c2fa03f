// Copilot Chat's patch log. Nearly every patch is to the last request, so those before it are settled, and a later
// read rebuilds only that one. It is rebuilt from the file: a cursor must not hold raw text.
import { asArray, asNumber, asObject, asString, parseJson, type JsonObject } from '../../text/json';
import { Problem } from '../../text/problem';
import { MAX_DOCUMENT_BYTES, megabytes } from '../limits';
import type { PatchReader, Replay } from '../reader';
import { recordsOn } from '../records';
import { decoder, readLines, type Source } from '../source';
import { closeChat, FIELDS_READ, FORMAT, openChat, readRequest } from './copilotChat';
import { applyPatch, PUSH, SNAPSHOT } from './copilotPatches';

/** Where a request lies as it was first written, and where the lines that may change it begin. */
interface Origin {
  start: number;
  length: number;
  patchesFrom: number;
}

interface Memory {
  /** How many requests are in the log. */
  settled: number;
  /** Of the one request after those. */
  open?: Origin;
  closing: JsonObject;
}

interface Replayed {
  chat: unknown;
  open?: Origin;
  /** Of the patches that no earlier read has seen. */
  firstChanged: number;
  offset?: number;
}

const TOPIC = 'patches';
/** Comes before the position of any request. */
const WHOLE_CHAT = -1;

export const copilotChatLog: PatchReader = {
  kind: 'patches',
  ...FORMAT,
  claims: ([first]) => first?.kind === SNAPSHOT && Array.isArray(asObject(first.v).requests),

  replay: async (source, signal) => stepsOf(await applyLines(source, { chat: undefined }, 0, signal), 0),

  async resume(source, { offset, state }, signal) {
    const { settled, open, closing } = state.memory[TOPIC] as Memory;
    const requests: unknown[] = Array.from({ length: settled }, () => ({}));
    if (open) requests.push(parseJson(decoder.decode(source.read(open.start, open.length))));
    const replayed = await applyLines(source, { chat: { ...closing, requests }, open }, offset, signal);
    return replayed.firstChanged < settled ? undefined : stepsOf(replayed, settled);
  },
};

const requestsOf = (chat: unknown): unknown[] => asArray(asObject(chat).requests);

async function applyLines(
  source: Source,
  { chat, open }: Pick<Replayed, 'chat' | 'open'>,
  newFrom: number,
  signal?: AbortSignal,
): Promise<Replayed> {
  if (source.size > MAX_DOCUMENT_BYTES) {
    throw new Problem(`it is over ${megabytes(MAX_DOCUMENT_BYTES)}, and its format can't be streamed`);
  }
  let position = open?.patchesFrom ?? newFrom;
  let firstChanged = Infinity;
  const apply = (line: Buffer): number => {
    const patches = recordsOn(line);
    for (const patch of patches) {
      if (position >= newFrom) firstChanged = Math.min(firstChanged, firstChangedBy(patch, requestsOf(chat).length));
      chat = applyPatch(chat, patch);
      if (changesList(patch)) open = patches.length === 1 ? originIn(line, position, patch) : undefined;
    }
    position += line.length + 1;
    return patches.length;
  };
  const { offset, unfinished } = await readLines(source, position, (line) => void apply(line), { signal });
  // A patch with no line break after it counts for now, and nothing may be settled on it.
  const provisional = apply(unfinished) > 0;
  return { chat, open, firstChanged, offset: provisional ? undefined : offset };
}

/** Whether it adds, removes or replaces whole requests. */
function changesList({ kind, k }: JsonObject): boolean {
  return kind === SNAPSHOT || (asArray(k)[0] === 'requests' && asArray(k).length <= 2);
}

/** The position of the first request whose steps the patch may change. */
function firstChangedBy({ kind, k, i: kept }: JsonObject, count: number): number {
  const [field, position, requestField] = asArray(k);
  if (kind === SNAPSHOT || FIELDS_READ.opening.test(asString(field))) return WHOLE_CHAT;
  if (field !== 'requests') return Infinity;
  if (position === undefined) return kind === PUSH ? (asNumber(kept) ?? count) : WHOLE_CHAT;
  const isRead = requestField === undefined || FIELDS_READ.request.test(asString(requestField));
  return isRead ? (asNumber(position) ?? Infinity) : Infinity;
}

/**
 * Finds the last request in the line that brought it, which for a snapshot holds the whole chat. VS Code writes with
 * `JSON.stringify`, so doing the same gives the bytes to look for. A request that is not found is settled.
 */
function originIn(line: Buffer, lineStart: number, { kind, k, v }: JsonObject): Origin | undefined {
  const added = kind === SNAPSHOT ? requestsOf(v) : kind === PUSH && asArray(k).length === 1 ? asArray(v) : [];
  const bytes = added.length ? bytesOf(added.at(-1)) : undefined;
  const at = bytes ? line.indexOf(bytes) : -1;
  if (!bytes || at < 0) return undefined;
  return { start: lineStart + at, length: bytes.length, patchesFrom: lineStart + line.length + 1 };
}

function bytesOf(value: unknown): Buffer | undefined {
  try {
    return Buffer.from(JSON.stringify(value));
  } catch {
    // It is nested too deep for the stack.
    return undefined;
  }
}

function stepsOf({ chat, open, offset }: Replayed, from: number): Replay {
  const requests = requestsOf(chat);
  const settled = requests.length - (open ? 1 : 0);
  const closing = Object.fromEntries(
    Object.entries(asObject(chat)).filter(
      ([name, value]) => FIELDS_READ.closing.test(name) && typeof value !== 'object',
    ),
  );
  return {
    offset,
    settle(log, onProgress) {
      openChat(asObject(chat), log);
      for (let position = from; position < settled; position++) {
        readRequest(asObject(requests[position]), position, log);
        onProgress();
      }
      log.state.memory[TOPIC] = { settled, open, closing } satisfies Memory;
    },
    end(log) {
      if (open) readRequest(asObject(requests[settled]), settled, log);
      closeChat(closing, log);
    },
  };
}
